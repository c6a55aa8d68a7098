"""The words that name a rule set to study."""

import os
from pathlib import Path

from potion_ai.deck_table import SUFFIXES
from potion_ai.errors import InputError, unknown
from potion_ai.files.folders import find_file, seeds_folder
from potion_ai.files.user_files import read_toml


def read_rule_set(word: str) -> tuple[str, list[str]]:
    """The name of the rule set that `word` stands for, and the `--rule` flags that make it.

    It is a file of house rules, a deck file, the name of a ready one, or `key=value,key=value`.
    """
    files = (find_file(word, kind) for kind in ("rules", "decks"))
    if path := next(filter(os.path.isfile, files), None):
        is_deck = path.suffix.lower() in SUFFIXES or "cards" in read_toml(path)
        return path.stem, [f"deck={path}" if is_deck else str(path)]
    if "=" in word:
        return word, [pair.strip() for pair in word.split(",") if pair.strip()]
    if Path(word).suffix:
        raise InputError(f"{word}: no such file")
    raise InputError(unknown("rule set", word, ready_rule_sets()))


def ready_rule_sets() -> list[str]:
    folders = (seeds_folder() / kind for kind in ("rules", "decks"))
    return sorted({file.stem for folder in folders for file in folder.glob("*.toml")})

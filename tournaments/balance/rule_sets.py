"""The words that name a rule set to study."""

import itertools
import math
import os
import re
from collections.abc import Sequence
from pathlib import Path

from potion_ai.errors import InputError, unknown
from potion_ai.rules.decks import is_deck_file
from potion_ai.rules.house_rules import Rules, rules_from
from potion_ai.rules.seat_bonuses import BONUS_LIMITS
from potion_ai.support.files.folders import find_file, seeds_folder
from potion_ai.support.files.user_files import normalize_key
from potion_ai.support.typed_input import normalize_input
from tournaments.balance.study import MIN_DEALS, check_size


def read_rule_sets(words: Sequence[str], common: Sequence[str] = ()) -> list[tuple[str, Rules]]:
    """Named rules for each word and each value of a sweep, with the `--rule` flags `common`."""
    found: list[tuple[str, Rules]] = []
    for name, own in list(map(read_rule_set, words)) or [("", [])]:
        flags = [*own, *common]
        choices = list(map(_swept, flags))
        check_size(len(found) + math.prod(map(len, choices)), MIN_DEALS)
        for chosen in itertools.product(*choices):
            swept = [one for one, all_of in zip(chosen, choices, strict=True) if len(all_of) > 1]
            parts = [*chosen[: len(own)]] if name == ",".join(own) or not name else [name]
            parts += [flag for flag in swept if flag not in parts]
            usual = "house rules" if common else "standard"
            found.append((",".join(map(_without_folder, parts)) or usual, rules_from(chosen)))
    return found


def _without_folder(flag: str) -> str:
    """The name of a rule set goes onto pages, so it holds no local path."""
    key, _, value = flag.partition("=")
    return f"{key}={Path(value).name}" if value and normalize_key(key) == "deck" else flag


def _swept(flag: str) -> list[str]:
    """`hand_size=3,4` stands for two flags. So does `starting_whites=0/1,0/2`, but not `0,1`."""
    key, is_pair, values = flag.partition("=")
    if not is_pair or normalize_key(key) == "deck":
        return [flag]
    if normalize_key(key) in BONUS_LIMITS and "/" not in values:
        return [flag]
    each = dict.fromkeys(filter(None, map(str.strip, normalize_input(values).split(","))))
    return [f"{key}={value}" for value in each] or [flag]


def read_rule_set(word: str) -> tuple[str, list[str]]:
    """The name of the rule set that `word` stands for, and the `--rule` flags that make it.

    It is a file of house rules, a deck file, the name of a ready one, or `key=value,key=value`.
    """
    files = (find_file(word, kind) for kind in ("rules", "decks"))
    if path := next(filter(os.path.isfile, files), None):
        return path.stem, [f"deck={path}" if is_deck_file(path) else str(path)]
    if "=" in word:
        return word, [pair.strip() for pair in re.split(r",(?=[^,=]*=)", word.strip(", "))]
    if Path(word).suffix:
        raise InputError(f"{word}: no such file")
    raise InputError(unknown("rule set", word, ready_rule_sets()))


def ready_rule_sets() -> list[str]:
    folders = (seeds_folder() / kind for kind in ("rules", "decks"))
    return sorted({file.stem for folder in folders for file in folder.glob("*.toml")})

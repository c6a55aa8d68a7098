"""Parsing the arguments that name the rule sets of a balance study."""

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
    """Return named rules for each word and swept value. All get the `--rule` flags `common`."""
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
    """Remove the folder from a deck's path, since a rule set's name appears in reports."""
    key, _, value = flag.partition("=")
    return f"{key}={Path(value).name}" if value and normalize_key(key) == "deck" else flag


def _swept(flag: str) -> list[str]:
    """Expand a sweep such as `hand_size=3,4` or `starting_whites=0/1,0/2` into single flags.

    `starting_whites=0,1` is one value for each seat, and not a sweep.
    """
    key, is_pair, values = flag.partition("=")
    if not is_pair or normalize_key(key) == "deck":
        return [flag]
    if normalize_key(key) in BONUS_LIMITS and "/" not in values:
        return [flag]
    each = dict.fromkeys(filter(None, map(str.strip, normalize_input(values).split(","))))
    return [f"{key}={value}" for value in each] or [flag]


def read_rule_set(word: str) -> tuple[str, list[str]]:
    """Return the name of the rule set `word`, and the `--rule` flags that make it.

    `word` is a file of house rules, a deck file, a built-in name, or `key=value,key=value`.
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

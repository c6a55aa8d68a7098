"""House rules in the form that is stored in files, used in keys and sent to external programs.

A rule added after format 1 is written only if it is not standard, and then raises the format
version. So games under older rules keep their bytes, keys and ids, and an older reader refuses a
game that it would misread.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from potion_ai.rules.cards import Card
from potion_ai.rules.house_rules import KEYS, Rules
from potion_ai.rules.seat_bonuses import bonus_text

# The format version that added each later rule, in records, text games and results folders.
_SINCE = {"starting_whites": 2, "starting_points": 2}
SEVERAL_VERSIONS_FORMAT = 3  # of a results folder in which a bot has played in several versions
NEWEST_FORMAT = 3


def format_version(rules: Rules) -> int:
    """The oldest format that can hold these rules."""
    return max((_SINCE.get(key, 1) for key in rules.differences()), default=1)


def stored_rules(rules: Rules) -> dict[str, Any]:
    """The house rules without the deck, as values for JSON or msgpack."""
    unusual = rules.differences()
    return {
        key: _as_lists(getattr(rules, key))
        for key in KEYS
        if key != "deck" and (key not in _SINCE or key in unusual)
    }


def stored_cards(deck: Iterable[Card]) -> list[list[object]]:
    return [[card.needs, card.points, card.stars, card.name] for card in deck]


def _as_lists(value: object) -> object:
    return list(map(_as_lists, value)) if isinstance(value, tuple) else value


def restored_rules(stored: Mapping[str, Any], deck: Iterable[Card]) -> Rules:
    """The inverse of `stored_rules`. Missing keys take their defaults; unknown keys are ignored."""
    return Rules(deck=deck, **{key: stored[key] for key in KEYS if key in stored and key != "deck"})


def rule_pairs(settings: Mapping[str, Any]) -> list[str]:
    """Each setting as `--rule` takes it: `hand_size=3`, `starting_whites=0/1`."""
    return [f"{key}={rule_text(value)}" for key, value in settings.items()]


def rule_text(value: object) -> str:
    return bonus_text(value) if isinstance(value, tuple | list) else str(value)

"""The house rules that give a seat whites or points at the start, to offset the order of play.

A bonus is one row with a number for each seat. What is fair depends on the number of players, so a
bonus may also be several rows: a row of three numbers applies to games of three players.
"""

import itertools
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any, cast

from potion_ai.errors import RulesError, quote
from potion_ai.rules.cards import check_range
from potion_ai.support.typed_input import int_or_text

BySeat = tuple[int, ...]
Bonus = BySeat | tuple[BySeat, ...]

BONUS_LIMITS = {"starting_whites": 5, "starting_points": 20}  # for one seat
_MAX_SEATS = 4


def checked_bonus(key: str, given: object, players: int) -> Bonus:
    """Validate a bonus and normalize it: drop a single row's trailing zeros, and rows of zeros."""
    items = _as_list(key, given)
    if not any(isinstance(item, list | tuple) for item in items):
        row = _checked_row(key, items)
        if any(row[players:]):
            raise RulesError(f"{key} lists more seats than the {players} at the table")
        return row[: max((seat for seat, number in enumerate(row, 1) if number), default=0)]
    rows = sorted((_checked_row(key, _as_list(key, item)) for item in items), key=len)
    if len(rows[0]) < 2 or len(set(map(len, rows))) < len(rows):
        raise RulesError(
            f"{key} takes one row for each number of players, with a number for each of them, "
            "such as [[0, 1], [0, 1, 2]]"
        )
    return tuple(filter(any, rows))


def by_seat(bonus: Bonus, players: int) -> BySeat:
    """What each seat gets at a table of this size."""
    if bonus and isinstance(bonus[0], tuple):
        bonus = next((row for row in bonus if len(row) == players), ())
    return cast(BySeat, (*bonus, *[0] * players)[:players])


def read_bonus(text: str) -> list[Any]:
    """Parse `0/1`, or `0/1:0/1/2` for several rows. Other words stay text, for validation."""
    if text.strip().lower() in ("", "none"):
        return []
    rows = [list(map(int_or_text, re.split("[/,]", row))) for row in text.split(":") if row.strip()]
    return rows if ":" in text else rows[0]


def bonus_text(bonus: Iterable[Any]) -> str:
    """Write a bonus in the form that `read_bonus` reads. A list of one row ends in `:`."""
    items = list(bonus)
    if not items or not isinstance(items[0], list | tuple):
        return "/".join(map(str, items))
    return ":".join(map(bonus_text, items)) + (":" if len(items) == 1 else "")


def _as_list(key: str, given: object) -> list[object]:
    if isinstance(given, str | bytes | Mapping | Set) or not isinstance(given, Iterable):
        raise RulesError(
            f"{key} must list a number for each seat, such as [0, 1], not {quote(given)}"
        )
    return list(itertools.islice(given, _MAX_SEATS + 1))


def _checked_row(key: str, numbers: list[object]) -> BySeat:
    if len(numbers) > _MAX_SEATS:
        raise RulesError(f"{key} lists more seats than the {_MAX_SEATS} that a table can have")
    return tuple(
        check_range(f"{key} for seat {seat}", number, 0, BONUS_LIMITS[key])
        for seat, number in enumerate(numbers, 1)
    )

"""The house rules that give a seat something at the start, to make up for its place in the order.

A bonus is a number for each seat. What is fair depends on the number of players, so it may also be
several such rows, each as long as the table that it is for.
"""

import itertools
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any, cast

from potion_ai.errors import RulesError, quote
from potion_ai.rules.cards import check_range

Row = tuple[int, ...]
Bonus = Row | tuple[Row, ...]

BONUS_LIMITS = {"starting_whites": 5, "starting_points": 20}  # for one seat
_SEATS = 4


def checked_bonus(key: str, given: object, players: int) -> Bonus:
    """One row up to the last seat that gets anything, or the rows that give anything."""
    items = _listed(key, given)
    if not any(isinstance(item, list | tuple) for item in items):
        row = _row(key, items)
        if any(row[players:]):
            raise RulesError(f"{key} lists more seats than the {players} at the table")
        return row[: max((seat for seat, number in enumerate(row, 1) if number), default=0)]
    rows = sorted((_row(key, _listed(key, item)) for item in items), key=len)
    if len(rows[0]) < 2 or len(set(map(len, rows))) < len(rows):
        raise RulesError(
            f"{key} takes one row for each number of players, with a number for each of them, "
            "such as [[0, 1], [0, 1, 2]]"
        )
    return tuple(filter(any, rows))


def by_seat(bonus: Bonus, players: int) -> Row:
    """What each seat gets at a table of this size."""
    if bonus and isinstance(bonus[0], tuple):
        bonus = next((row for row in bonus if len(row) == players), ())
    return cast(Row, (*bonus, *[0] * players)[:players])


def read_bonus(text: str) -> list[Any]:
    """`0/1`, or with several rows `0/1:0/1/2`. Words that are no numbers stay, to be refused."""
    if text.strip().lower() in ("", "none"):
        return []
    rows = [
        [int(word) if re.fullmatch(r"\s*[-+]?\d{1,9}\s*", word) else word for word in words]
        for words in (re.split("[/,]", row) for row in text.split(":") if row.strip())
    ]
    return rows if ":" in text else rows[0]


def bonus_text(bonus: Iterable[Any]) -> str:
    """What `read_bonus` reads."""
    items = list(bonus)
    if not items or not isinstance(items[0], list | tuple):
        return "/".join(map(str, items))
    return ":".join(map(bonus_text, items)) + ":" * (len(items) == 1)


def _listed(key: str, given: object) -> list[object]:
    if isinstance(given, str | bytes | Mapping | Set) or not isinstance(given, Iterable):
        raise RulesError(
            f"{key} must list a number for each seat, such as [0, 1], not {quote(given)}"
        )
    return list(itertools.islice(given, _SEATS + 1))


def _row(key: str, numbers: list[object]) -> Row:
    if len(numbers) > _SEATS:
        raise RulesError(f"{key} lists more seats than the {_SEATS} that a table can have")
    return tuple(
        check_range(f"{key} for seat {seat}", number, 0, BONUS_LIMITS[key])
        for seat, number in enumerate(numbers, 1)
    )

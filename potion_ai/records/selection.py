"""Filtering and sorting the games of an index, using only the index's rows."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from potion_ai.errors import InputError, quote
from potion_ai.records.index import GameIndex
from potion_ai.records.record import ENDINGS
from potion_ai.records.rows import MAX_SEATS, Rows

Order = Literal["first", "last", "margin", "length"]

NO_MARGIN = -1

_MAX_MARGIN = 2**16
_MARGIN = re.compile(r"(>=|<=|[<>=+]?)([0-9]{1,4})(?:\+|(?:-|\.\.)([0-9]{1,4}))?")


@dataclass(frozen=True)
class Selection:
    """Filters as a person types them. An empty filter matches every game.

    A name matches exactly if some player has that name, and otherwise as a substring. Letter case
    is ignored. `player` may be several names separated by " vs ", who must all be in the game.
    """

    player: str = ""
    winner: str = ""
    margin: str = ""
    has_notes: bool = False
    order: Order = "first"

    def rows(self, index: GameIndex) -> NDArray[np.intp]:
        rows = index.rows
        is_kept = rows["has_notes"].copy() if self.has_notes else np.ones(len(rows), bool)
        for name in filter(str.strip, self.player.split(" vs ")):
            is_kept &= _seats_of(name, index) != 0
        if self.winner.strip():
            is_kept &= _seats_of(self.winner, index) & rows["winners"] != 0
        if self.margin.strip():
            (low, high), margin = margin_range(self.margin), margins(rows)
            is_kept &= (low <= margin) & (margin <= high)
        kept = np.flatnonzero(is_kept)
        if self.order in ("first", "last"):
            return kept if self.order == "first" else kept[::-1]
        size = margins(rows) if self.order == "margin" else rows["moves"].astype(np.int64)
        return kept[np.argsort(-size[kept], kind="stable")]


def margins(rows: Rows) -> NDArray[np.int32]:
    """The best score's lead over the second best, for games that were played to the end."""
    is_seated = np.arange(MAX_SEATS) < rows["seats"][:, None]
    scores = np.where(is_seated, rows["scores"].astype(np.int32), -_MAX_MARGIN)
    scores.sort(axis=1)
    lead = scores[:, -1] - scores[:, -2]
    return np.where(rows["ending"] == ENDINGS.index("finished"), lead, NO_MARGIN)


def margin_range(text: str) -> tuple[int, int]:
    """The lowest and highest margin that `10` (ten or more), `>10`, `<3`, `=0` or `3-5` allows."""
    found = _MARGIN.fullmatch("".join(text.split()))
    if not found or (found[1] and found[3]):
        raise InputError(f"a margin reads 10 (or more), <3, =0 or 3-5, not {quote(text)}")
    size = int(found[2])
    ranges = {"<": (0, size - 1), "<=": (0, size), "=": (size, size), ">": (size + 1, _MAX_MARGIN)}
    return ranges.get(found[1], (size, int(found[3] or _MAX_MARGIN)))


def _seats_of(typed: str, index: GameIndex) -> NDArray[np.uint8]:
    """For each game, a bit for every seat whose player matches."""
    wanted, names = typed.strip().casefold(), [name.casefold() for name in index.names]
    is_exact = wanted in names
    matches = [name == wanted if is_exact else wanted in name for name in names]
    at_seat = np.array([*matches, False])[index.rows["players"]]
    return np.packbits(at_seat, axis=1, bitorder="little")[:, 0]

"""The finished games of a tournament as arrays, which are the input of all statistics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from potion_ai.errors import InputError
from potion_ai.records.record import ENDINGS
from potion_ai.records.rows import MAX_SEATS, ROW, Rows, deal_numbers
from tournaments.stats.intervals import Floats, Ints

MAX_PLAYERS = 4096  # each version of a bot is one
NOBODY = -1
_PART = 1 << 15  # the approximate number of games in a part
_PART_CELLS = 1 << 23  # the most games times players in a part, which limits memory


@dataclass(frozen=True)
class Results:
    """Game results. Each array has a row per game and a column for each of the four seats."""

    names: tuple[str, ...]
    players: Ints  # an index into `names`, or NOBODY beyond the last seat
    shares: Floats  # each seat's share of the win
    deals: Ints  # counted from 0; games that share a number share their luck
    # The seats that share a win only because another one forfeited; none if no game has any.
    by_forfeit: NDArray[np.bool_] | None = None
    rows: Rows | None = None  # the games' rows in the index, if they come from one

    def parts(self) -> Iterator["Results"]:
        yield self

    @cached_property
    def seated(self) -> NDArray[np.bool_]:
        seated: NDArray[np.bool_] = self.players != NOBODY
        return seated

    @cached_property
    def seats(self) -> Ints:
        """The number of players in each game."""
        seats: Ints = self.seated.sum(axis=1)
        return seats

    @cached_property
    def copies(self) -> Ints:
        """For each seat, how many seats of that game its player holds."""
        copies: Ints = np.sum([self.players == seat[:, None] for seat in self.players.T], axis=0)
        return copies

    def by_player(self, values: Floats | None = None) -> Floats:
        """Sum a value of each seat by player. Without values, count each player's seats."""
        weights = None if values is None else values[self.seated]
        return np.bincount(self.players[self.seated], weights, len(self.names)).astype(float)

    def by_deal(self, values: Floats) -> Floats:
        """Sum a value of each game by deal."""
        return np.bincount(self.deals, values).astype(float)


class StoredResults:
    """The games of an index that have a result, read in parts of whole deals to save memory.

    `shares`, with a row for each of `rows`, replaces each seat's share of the win.
    """

    def __init__(self, rows: Rows, names: Sequence[str], shares: Floats | None = None) -> None:
        self._rows, self._shares = rows, shares
        counted, deals = counted_rows(rows), deal_numbers(rows)
        self._order = counted[np.argsort(deals[counted], kind="stable")]
        self._is_new_deal = np.diff(deals[self._order], prepend=-1) != 0
        self.games, self.deals = len(counted), int(self._is_new_deal.sum())
        is_present = np.zeros(len(names) + 1, bool)
        for seat in range(MAX_SEATS):
            is_present[rows["players"][counted, seat]] = True
        present = np.flatnonzero(is_present[:-1])
        if len(present) > MAX_PLAYERS:
            raise InputError(
                f"standings take at most {MAX_PLAYERS:,} players, not {len(present):,}"
            )
        self.numbers: list[int] = present.tolist()  # each player's number in the index
        self.names = tuple(names[place] for place in self.numbers)
        self.most_seats = int(rows["seats"][counted].max(initial=0))
        self._places = np.full(len(names) + 1, NOBODY)
        self._places[present] = np.arange(len(present))

    def parts(self) -> Iterator[Results]:
        first, size = 0, min(_PART, _PART_CELLS // max(len(self.names), 1))
        while first < self.games:
            later = self._is_new_deal[first + size :]
            end = first + size + int(later.argmax()) if later.any() else self.games
            chosen = self._order[first:end]
            rows = self._rows.view(f"V{ROW.itemsize}")[chosen].view(ROW)
            won = win_shares(rows["winners"].astype(np.int64))
            is_forfeit = (rows["seats"] > 2) & (rows["ending"] >= ENDINGS.index("forfeit"))
            yield Results(
                self.names,
                self._places[rows["players"]],
                won if self._shares is None else self._shares[chosen],
                np.cumsum(self._is_new_deal[first:end]) - 1,
                (won > 0) & (won < 1) & is_forfeit[:, None] if is_forfeit.any() else None,
                rows,
            )
            first = end


def groups_that_met(results: StoredResults) -> list[list[str]]:
    """Split the players into groups that are connected by games."""
    count = len(results.names)
    groups, have_met = np.arange(count), np.zeros(count**2, bool)
    for part in results.parts():
        have_met[(part.players[:, :1] * count + part.players)[part.seated]] = True
    for one, other in (divmod(pair, count) for pair in np.flatnonzero(have_met).tolist()):
        if groups[one] != groups[other]:
            groups[groups == groups[one]] = groups[other]
    return [
        [results.names[player] for player in np.flatnonzero(groups == group)]
        for group in dict.fromkeys(groups.tolist())
    ]


def win_shares(winners: Ints) -> Floats:
    """Convert the winners' bit masks to each seat's share of the win."""
    won = winners[:, None] >> np.arange(MAX_SEATS) & 1
    shares: Floats = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
    return shares


def counted_rows(rows: Rows) -> Ints:
    """Return the numbers of the rows that have a result."""
    return np.flatnonzero(rows["winners"])

"""The finished games of a tournament as plain arrays, which is all that the statistics read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from potion_ai.errors import InputError
from potion_ai.records.rows import MAX_SEATS, Rows
from tournaments.stats.intervals import Floats, Ints

MAX_PLAYERS = 256
NOBODY = -1


@dataclass(frozen=True)
class Results:
    """A row for each game, a column for each of the four seats."""

    names: tuple[str, ...]
    players: Ints  # an index into `names`, or NOBODY beyond the last seat
    shares: Floats  # each seat's share of the win
    deals: Ints  # counted from 0; games that share a number share their luck

    @cached_property
    def seated(self) -> NDArray[np.bool_]:
        seated: NDArray[np.bool_] = self.players != NOBODY
        return seated

    @cached_property
    def seats(self) -> Ints:
        """How many played in each game."""
        seats: Ints = self.seated.sum(axis=1)
        return seats

    @cached_property
    def copies(self) -> Ints:
        """For each seat, how many seats of that game its player holds."""
        copies: Ints = np.sum([self.players == seat[:, None] for seat in self.players.T], axis=0)
        return copies

    def by_player(self, values: Floats | None = None) -> Floats:
        """The sum for each player of a value for each seat; without values, the seats held."""
        weights = None if values is None else values[self.seated]
        return np.bincount(self.players[self.seated], weights, len(self.names)).astype(float)

    def by_deal(self, values: Floats) -> Floats:
        """The sum for each deal of a value for each game."""
        return np.bincount(self.deals, values).astype(float)


def share_of(winners: Sequence[int], seat: int) -> float:
    """A seat's share of the win in one game that has a result."""
    return (seat in winners) / len(winners)


def win_shares(winners: Ints) -> Floats:
    """Each seat's share of the win, from the winners' bit masks."""
    won = winners[:, None] >> np.arange(MAX_SEATS) & 1
    shares: Floats = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
    return shares


def counted_rows(rows: Rows) -> Ints:
    """The rows of an index that have a result. A game that two files hold counts once."""
    counted = np.flatnonzero(rows["winners"])
    if rows["file"].any():
        counted = counted[np.sort(np.unique(rows["id"][counted], return_index=True)[1])]
    return counted


def results_of(rows: Rows, names: Sequence[str]) -> Results:
    """The results in rows of an index. A game outside any tournament is a deal of its own."""
    deals = rows["deal"].astype(np.int64)
    deals = np.where(deals < 0, -1 - np.arange(len(rows)), deals)
    present = np.flatnonzero(np.bincount(rows["players"].ravel() + 1)[1:])
    if len(present) > MAX_PLAYERS:
        raise InputError(f"standings take at most {MAX_PLAYERS} players, not {len(present):,}")
    places = np.full(len(names) + 1, NOBODY)
    places[present] = np.arange(len(present))
    return Results(
        tuple(names[place] for place in present.tolist()),
        places[rows["players"]],
        win_shares(rows["winners"].astype(np.int64)),
        np.unique(deals, return_inverse=True)[1],
    )

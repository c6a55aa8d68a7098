"""The finished games of a tournament as plain arrays, which is all that the statistics read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tournaments.stats.intervals import Floats, Ints

MAX_SEATS = 4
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
        return np.sum([self.players == self.players[:, [seat]] for seat in range(MAX_SEATS)], 0)

    def by_player(self, values: Floats | None = None) -> Floats:
        """The sum for each player of a value for each seat; without values, the seats held."""
        weights = None if values is None else values[self.seated]
        return np.bincount(self.players[self.seated], weights, len(self.names)).astype(float)

    def by_deal(self, values: Floats) -> Floats:
        """The sum for each deal of a value for each game."""
        return np.bincount(self.deals, values).astype(float)


def win_shares(winners: Ints) -> Floats:
    """Each seat's share of the win, from the winners' bit masks."""
    won = winners[:, None] >> np.arange(MAX_SEATS) & 1
    shares: Floats = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
    return shares

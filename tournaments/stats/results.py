"""The finished games of a tournament as plain arrays, which is all that the statistics read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from potion_ai.errors import InputError
from potion_ai.records.record import ENDINGS
from potion_ai.records.rows import MAX_SEATS, Rows, deal_numbers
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
    # The seats that share a win only because another one forfeited; none if no game has any.
    by_forfeit: NDArray[np.bool_] | None = None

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


def groups_that_met(results: Results) -> list[list[str]]:
    """The players, split wherever no chain of games leads from one to another."""
    count = len(results.names)
    groups = np.arange(count)
    pairs = (results.players[:, :1] * count + results.players)[results.seated]
    for one, other in (divmod(pair, count) for pair in np.flatnonzero(np.bincount(pairs))):
        groups[groups == groups[one]] = groups[other]
    return [
        [results.names[player] for player in np.flatnonzero(groups == group)]
        for group in dict.fromkeys(groups.tolist())
    ]


def share_of(winners: Sequence[int], seat: int) -> float:
    """A seat's share of the win in one game that has a result."""
    return (seat in winners) / len(winners)


def win_shares(winners: Ints) -> Floats:
    """Each seat's share of the win, from the winners' bit masks."""
    won = winners[:, None] >> np.arange(MAX_SEATS) & 1
    shares: Floats = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
    return shares


def counted_rows(rows: Rows) -> Ints:
    """The rows of an index that have a result."""
    return np.flatnonzero(rows["winners"])


def results_of(rows: Rows, names: Sequence[str]) -> Results:
    """The results in rows of an index."""
    present = np.flatnonzero(np.bincount(rows["players"].ravel() + 1)[1:])
    if len(present) > MAX_PLAYERS:
        raise InputError(f"standings take at most {MAX_PLAYERS} players, not {len(present):,}")
    places = np.full(len(names) + 1, NOBODY)
    places[present] = np.arange(len(present))
    shares = win_shares(rows["winners"].astype(np.int64))
    is_forfeit = (
        (rows["forfeit"] >= 0) & (rows["seats"] > 2) & (rows["ending"] >= ENDINGS.index("forfeit"))
    )
    return Results(
        tuple(names[place] for place in present.tolist()),
        places[rows["players"]],
        shares,
        deal_numbers(rows),
        (shares > 0) & (shares < 1) & is_forfeit[:, None] if is_forfeit.any() else None,
    )

"""One joint fit of every player's rating and every seat's advantage, for 2 to 4 players.

A seat wins in proportion to exp(its player's strength + the seat's advantage). That is Luce's
choice model, and at two players it is Elo's. Virtual drawn games keep every figure finite: one for
each player, spread over its opponents, and one between equals at each size of table.

A forfeit says only that the win went to one of the other seats, and so leaves their order open.
"""

import itertools
import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from potion_ai.records.rows import MAX_SEATS
from tournaments.stats.intervals import Estimate, Floats, Ints, pooled_variance
from tournaments.stats.results import NOBODY, Results, StoredResults

ELO = 400 / math.log(10)  # Elo points in one unit of strength

# The parameters are the players' strengths, then the seats of tables for 2, 3 and 4, and last a
# zero that stands in wherever a game has no player or no seat.
_FIRST_SEAT = np.array([0, 0, 0, 2, 5, 9])
_BY_ROW = ("players", "seats", "seated", "wins", "among")
_MAX_STEPS = 200
_LONGEST_STEP = 1.0


@dataclass(frozen=True)
class Ratings:
    """The fitted parameters, with the means to give any contrast of them an interval."""

    players: int
    strengths: Floats
    observed: Floats  # the covariance, from how deals differ
    modelled: Floats  # the covariance, if all games were independent
    deals: Floats  # how many deals bear on each parameter
    anchor: tuple[int, float] | None = None  # a player, and the Elo that it is given

    def of_player(self, player: int) -> Estimate:
        """Elo above the mean of the players, or on the anchor's scale."""
        if self.anchor:
            fixed, elo = self.anchor
            gap, error = (
                (0.0, 0.0) if player == fixed else self._contrast(player, slice(fixed, fixed + 1))
            )
            return Estimate.around(elo + gap, error)
        return Estimate.around(*self._contrast(player, slice(self.players)))

    def of_seat(self, seats: int, seat: int) -> Estimate:
        """Elo above the mean seat of a table of that size."""
        first = self.players + int(_FIRST_SEAT[seats])
        return Estimate.around(*self._contrast(first + seat, slice(first, first + seats)))

    def gap(self, player: int, other: int) -> Estimate:
        """Elo above another player."""
        return Estimate.around(*self._contrast(player, slice(other, other + 1)))

    def superiority(self, player: int, other: int) -> float:
        """The likelihood that `player` is the stronger of the two."""
        gap, error = self._contrast(player, slice(other, other + 1))
        return NormalDist().cdf(gap / error)

    def _contrast(self, one: int, others: slice) -> tuple[float, float]:
        weights = np.zeros(len(self.strengths))
        weights[others] = -1 / len(weights[others])
        weights[one] += 1
        if not weights.any():  # a lone player is its own mean, and nothing is known of it
            return 0.0, 2 * ELO
        deals = max(min(self.deals[one], self.deals[others].max()), 1.0)
        observed, modelled = weights @ self.observed @ weights, weights @ self.modelled @ weights
        variance = pooled_variance(float(observed), float(modelled), deals)
        return ELO * float(weights @ self.strengths), ELO * math.sqrt(variance)


@dataclass(frozen=True)
class _Tables:
    """Seatings and what was won at them: a row for each, a column for each seat."""

    players: Ints  # the parameter of the seat's player
    seats: Ints  # the parameter of the seat
    seated: Floats  # 1 or 0
    wins: Floats
    size: int  # the number of parameters
    among: NDArray[np.bool_]  # after a forfeit, the seats of which any one may be the winner

    def chances(self, strengths: Floats) -> Floats:
        odds = np.exp(strengths[self.players] + strengths[self.seats]) * self.seated
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def surprises(self, strengths: Floats) -> Floats:
        """Wins beyond those expected."""
        games, chances = self.wins.sum(axis=1, keepdims=True), self.chances(strengths)
        surprises: Floats = self.wins - games * chances
        is_open = np.flatnonzero(self.among.any(axis=1))
        surprises[is_open] = games[is_open] * self._news(chances, is_open)[0]
        return surprises

    def _news(self, chances: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """How far a forfeit moves each seat's chances, and the odds that the others had."""
        theirs = chances[rows] * self.among[rows]
        together = theirs.sum(axis=1, keepdims=True)
        rest = (chances[rows] - theirs).sum(axis=1, keepdims=True)
        return theirs / together - chances[rows], together / rest

    def slope(self, strengths: Floats) -> Floats:
        """The gradient of the log-likelihood."""
        return self.sum_by(np.zeros(len(self.wins), int), self.surprises(strengths)).ravel()

    def information(self, strengths: Floats) -> Floats:
        """Fisher's information, which without forfeits is minus the Hessian."""
        chances = self.chances(strengths)
        games = self.wins.sum(axis=1)[:, None, None]
        spread = games * chances[:, :, None] * (np.eye(MAX_SEATS) - chances[:, None, :])
        is_open = np.flatnonzero(self.among.any(axis=1))
        news, odds = self._news(chances, is_open)
        spread[is_open] = games[is_open] * (odds * news)[:, :, None] * news[:, None, :]
        total = np.zeros(self.size**2)
        for rows, columns in itertools.product((self.players, self.seats), repeat=2):
            cells = rows[:, :, None] * self.size + columns[:, None, :]
            total += np.bincount(cells.ravel(), spread.ravel(), len(total))
        return total.reshape(self.size, self.size)

    def sum_by(self, groups: Ints, values: Floats) -> Floats:
        """A value for each seat, added to its two parameters: a row for each group of tables."""
        total = np.zeros((groups.max(initial=0) + 1) * self.size)
        for parameters in (self.players, self.seats):
            cells = groups[:, None] * self.size + parameters
            total += np.bincount(cells.ravel(), values.ravel(), len(total))
        return total.reshape(-1, self.size)


def fit_ratings(results: Results | StoredResults) -> Ratings:
    """The likeliest ratings, and their covariance with each deal as one sample."""
    count = len(results.names)
    seatings, virtual = _no_games(count), _virtual_games(count)
    for part in results.parts():
        seatings = _merged(_joined(seatings, _real_games(part)))
    tables, gauge = _joined(_possible(seatings), virtual), _gauge(count)
    strengths = _maximize(tables, gauge)
    modelled = np.linalg.inv(tables.information(strengths) + gauge).astype(float)
    # Each half of a virtual game is a sample too: it is all the spread that a clean sweep shows.
    spread, deals = _spread_of_halves(virtual, strengths), np.zeros(tables.size)
    for part in results.parts():
        games = _real_games(part)
        by_deal = games.sum_by(part.deals, games.surprises(strengths))
        spread += by_deal.T @ by_deal
        deals += np.count_nonzero(games.sum_by(part.deals, games.seated), axis=0)
    return Ratings(count, strengths, modelled @ spread @ modelled, modelled, deals)


def _maximize(tables: _Tables, gauge: Floats) -> Floats:
    """Newton's method. The intervals need the Hessian anyway, and SciPy is slow to import."""
    strengths = np.zeros(tables.size)
    for _ in range(_MAX_STEPS):
        slope = tables.slope(strengths)
        step = np.linalg.solve(tables.information(strengths) + gauge, slope)
        if (longest := float(np.abs(step).max())) < 1e-6:
            return strengths + step
        step /= max(longest / _LONGEST_STEP, 1)
        while tables.slope(strengths + step) @ step < -abs(slope @ step) / 2:  # far past the top
            step /= 2
        strengths += step
    return strengths


def _size(players: int) -> int:
    return players + int(_FIRST_SEAT[-1]) + 1


def _gauge(players: int) -> Floats:
    """Results fix only differences. Adding this to the Hessian holds each group's mean at zero."""
    gauge = np.zeros((_size(players),) * 2)
    for first, end in itertools.pairwise([0, *(players + _FIRST_SEAT[2:]), _size(players)]):
        gauge[first:end, first:end] = 1
    return gauge


def _real_games(results: Results) -> _Tables:
    count, seated = len(results.names), results.seated
    zero = _size(count) - 1
    seats = count + _FIRST_SEAT[results.seats, None] + np.arange(MAX_SEATS)
    players, seats = np.where(seated, results.players, zero), np.where(seated, seats, zero)
    among = np.zeros_like(seated) if results.by_forfeit is None else results.by_forfeit
    wins = results.shares * seated
    return _Tables(players, seats, seated.astype(float), wins, _size(count), among)


def _virtual_games(count: int) -> _Tables:
    pairs = [[*pair, NOBODY, NOBODY] for pair in itertools.combinations(range(count), 2)]
    tables = [
        [count + _FIRST_SEAT[seats] + seat if seat < seats else NOBODY for seat in range(MAX_SEATS)]
        for seats in (2, 3, 4)
    ]
    parameters = np.array(pairs + tables)
    seated = (parameters != NOBODY).astype(float)
    wins = seated / 2
    wins[: len(pairs)] /= max(count - 1, 1)
    zeros = np.full_like(parameters, _size(count) - 1)
    players = np.where(seated, parameters, zeros)
    return _Tables(players, zeros, seated, wins, _size(count), np.zeros(seated.shape, bool))


def _no_games(count: int) -> _Tables:
    nobody = np.zeros((0, MAX_SEATS), np.int64)
    return _Tables(
        nobody, nobody, nobody.astype(float), nobody.astype(float), _size(count), nobody > 0
    )


def _joined(one: _Tables, other: _Tables) -> _Tables:
    both = {key: np.concatenate([getattr(one, key), getattr(other, key)]) for key in _BY_ROW}
    return _Tables(size=one.size, **both)


def _merged(games: _Tables) -> _Tables:
    """One row for each seating, so that the fit takes no longer for more games."""
    keys = games.players @ games.size ** np.arange(MAX_SEATS)
    keys = keys << MAX_SEATS | games.among @ (1 << np.arange(MAX_SEATS))
    _, first, seating = np.unique(keys, return_index=True, return_inverse=True)
    wins = np.stack([np.bincount(seating, column) for column in games.wins.T], axis=1)
    firsts = {key: getattr(games, key)[first] for key in _BY_ROW}
    return replace(_Tables(size=games.size, **firsts), wins=wins.astype(float))


def _possible(games: _Tables) -> _Tables:
    """Luck-adjusted shares can add up to less than nothing, which no strength would explain."""
    wins = np.maximum(games.wins, 0)
    wins *= (games.wins.sum(axis=1) / np.maximum(wins.sum(axis=1), 1e-12))[:, None].clip(0)
    return replace(games, wins=wins)


def _spread_of_halves(virtual: _Tables, strengths: Floats) -> Floats:
    """The squared surprises of the virtual games, with each seat's win counted on its own."""
    misses = np.eye(MAX_SEATS) - virtual.chances(strengths)[:, None, :]
    squares = np.einsum("tw,twi,twj->tij", virtual.wins, misses, misses)
    cells = virtual.players[:, :, None] * virtual.size + virtual.players[:, None, :]
    total = np.bincount(cells.ravel(), squares.ravel(), virtual.size**2)
    return total.reshape(virtual.size, virtual.size).astype(float)

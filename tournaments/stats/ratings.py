"""One joint fit of every player's rating and every seat's advantage, for 2 to 4 players.

A seat wins in proportion to exp(its player's strength + the seat's advantage). That is Luce's
choice model, and at two players it is Elo's. Virtual drawn games keep every figure finite: one for
each player, spread over its opponents, and one between equals at each size of table.

A forfeit says only that the win went to one of the other seats, and so leaves their order open.
"""

import itertools
import math
from dataclasses import dataclass, field, replace
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from potion_ai.records.rows import MAX_SEATS
from tournaments.stats.intervals import Estimate, Floats, Ints, pooled_variance
from tournaments.stats.results import Results, StoredResults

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
    _variances_of_means: dict[tuple[int, int], list[float]] = field(default_factory=dict)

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
        """The Elo of one parameter above the mean of `others`, and its standard error."""
        first, end, _ = others.indices(len(self.strengths))
        if (first, end) == (one, one + 1):  # a lone player is its own mean: nothing is known of it
            return 0.0, 2 * ELO
        covariances = self.observed, self.modelled
        if (first, end) not in self._variances_of_means:
            means = [float(matrix[others, others].mean()) for matrix in covariances]
            self._variances_of_means[first, end] = means
        observed, modelled = (
            max(float(matrix[one, one] - 2 * matrix[one, others].mean()) + of_mean, 0.0)
            for matrix, of_mean in zip(
                covariances, self._variances_of_means[first, end], strict=True
            )
        )
        deals = max(min(self.deals[one], self.deals[others].max()), 1.0)
        gap = float(self.strengths[one] - self.strengths[others].mean())
        return ELO * gap, ELO * math.sqrt(pooled_variance(observed, modelled, deals))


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


class _VirtualGames:
    """The drawn games that keep every figure finite, for all pairs of players at once."""

    def __init__(self, players: int) -> None:
        self._players = players
        self._tables = [slice(*ends) for ends in itertools.pairwise(players + _FIRST_SEAT[2:])]
        self._half = 0.5 / max(players - 1, 1)  # what a player wins from each of the others

    def terms(self, strengths: Floats) -> tuple[Floats, Floats, Floats]:
        """The slope and the information, and the squared surprises with each win as a sample."""
        size, players = len(strengths), slice(self._players)
        slope, (information, spread) = np.zeros(size), np.zeros((2, size, size))
        odds = np.exp(strengths[players])
        chances = odds[:, None] / (odds[:, None] + odds)
        slope[players] = self._half * (1 - 2 * chances).sum(axis=1)
        information[players, players] = _laplacian(2 * self._half * chances * chances.T)
        spread[players, players] = _laplacian(self._half * (chances**2 + chances.T**2))
        for seats in self._tables:  # each seat wins half a game
            odds = np.exp(strengths[seats])
            shares, games = odds / odds.sum(), len(odds) / 2
            misses = np.eye(len(odds)) - shares
            slope[seats] = 0.5 - games * shares
            information[seats, seats] = games * (np.diag(shares) - np.outer(shares, shares))
            spread[seats, seats] = misses.T @ misses / 2
        return slope, information, spread


def _laplacian(weights: Floats) -> Floats:
    """The sum over all pairs of their weight times the outer product of their difference."""
    matrix: Floats = np.diag(weights.sum(axis=1)) - weights
    return matrix


def fit_ratings(results: Results | StoredResults) -> Ratings:
    """The likeliest ratings, and their covariance with each deal as one sample."""
    count = len(results.names)
    seatings, virtual = _no_games(count), _VirtualGames(count)
    for part in results.parts():
        seatings = _merged(_joined(seatings, _real_games(part)))
    tables, gauge = _possible(seatings), _gauge(count)
    strengths = _maximize(tables, virtual, gauge)
    # Each half of a virtual game is a sample too: it is all the spread that a clean sweep shows.
    _, information, spread = virtual.terms(strengths)
    modelled = np.linalg.inv(tables.information(strengths) + information + gauge).astype(float)
    deals = np.zeros(tables.size)
    for part in results.parts():
        games = _real_games(part)
        by_deal = games.sum_by(part.deals, games.surprises(strengths))
        spread += by_deal.T @ by_deal
        deals += np.count_nonzero(games.sum_by(part.deals, games.seated), axis=0)
    return Ratings(count, strengths, modelled @ spread @ modelled, modelled, deals)


def _maximize(tables: _Tables, virtual: _VirtualGames, gauge: Floats) -> Floats:
    """Newton's method. The intervals need the Hessian anyway, and SciPy is slow to import."""

    def slope_at(strengths: Floats) -> Floats:
        return tables.slope(strengths) + virtual.terms(strengths)[0]

    strengths = np.zeros(tables.size)
    for _ in range(_MAX_STEPS):
        slope, information, _spread = virtual.terms(strengths)
        slope += tables.slope(strengths)
        step = np.linalg.solve(tables.information(strengths) + information + gauge, slope)
        if (longest := float(np.abs(step).max())) < 1e-6:
            return strengths + step
        step /= max(longest / _LONGEST_STEP, 1)
        while slope_at(strengths + step) @ step < -abs(slope @ step) / 2:  # far past the top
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

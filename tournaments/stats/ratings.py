"""One joint fit of every player's rating and every seat's advantage, for 2 to 4 players.

A seat wins in proportion to exp(its player's strength + the seat's advantage). That is Luce's
choice model, and at two players it is Elo's. Virtual drawn games keep every figure finite: one for
each player, spread over its opponents, and one between equals at each size of table.

A forfeit shows only that one of the other seats won, and not which of them.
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
_ROW_FIELDS = ("players", "seats", "seated", "wins", "may_have_won")
_MAX_STEPS = 200
_LONGEST_STEP = 1.0


@dataclass(frozen=True)
class Ratings:
    """The fitted parameters, and the covariances that give their differences an interval."""

    players: int
    strengths: Floats
    observed: Floats  # the covariance, from how deals differ
    modelled: Floats  # the covariance, if all games were independent
    deals: Floats  # the number of deals that involve each parameter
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
        """Return the likelihood that `player` is the stronger of the two."""
        gap, error = self._contrast(player, slice(other, other + 1))
        return NormalDist().cdf(gap / error)

    def _contrast(self, one: int, others: slice) -> tuple[float, float]:
        """Return the Elo of one parameter above the mean of `others`, and its standard error."""
        first, end, _ = others.indices(len(self.strengths))
        if (first, end) == (one, one + 1):  # a lone player has no measurable rating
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
    """Seatings and their wins. Each array has a row per seating and a column per seat."""

    players: Ints  # the parameter of the seat's player
    seats: Ints  # the parameter of the seat
    seated: Floats  # 1 or 0
    wins: Floats
    size: int  # the number of parameters
    may_have_won: NDArray[np.bool_]  # after a forfeit, the seats that might have won

    def chances(self, strengths: Floats) -> Floats:
        odds = np.exp(strengths[self.players] + strengths[self.seats]) * self.seated
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def residuals(self, strengths: Floats) -> Floats:
        """Return the observed wins minus the expected wins."""
        games, chances = self.wins.sum(axis=1, keepdims=True), self.chances(strengths)
        residuals: Floats = self.wins - games * chances
        forfeits = np.flatnonzero(self.may_have_won.any(axis=1))
        residuals[forfeits] = games[forfeits] * self._forfeit_update(chances, forfeits)[0]
        return residuals

    def _forfeit_update(self, chances: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """Return how a forfeit changes each seat's chances, and the other seats' joint odds."""
        theirs = chances[rows] * self.may_have_won[rows]
        together = theirs.sum(axis=1, keepdims=True)
        rest = (chances[rows] - theirs).sum(axis=1, keepdims=True)
        return theirs / together - chances[rows], together / rest

    def gradient(self, strengths: Floats) -> Floats:
        """The gradient of the log-likelihood."""
        return self.sum_by(np.zeros(len(self.wins), int), self.residuals(strengths)).ravel()

    def information(self, strengths: Floats) -> Floats:
        """Fisher's information, which without forfeits is minus the Hessian."""
        chances = self.chances(strengths)
        games = self.wins.sum(axis=1)[:, None, None]
        covariance = games * chances[:, :, None] * (np.eye(MAX_SEATS) - chances[:, None, :])
        forfeits = np.flatnonzero(self.may_have_won.any(axis=1))
        update, odds = self._forfeit_update(chances, forfeits)
        covariance[forfeits] = games[forfeits] * (odds * update)[:, :, None] * update[:, None, :]
        total = np.zeros(self.size**2)
        for rows, columns in itertools.product((self.players, self.seats), repeat=2):
            cells = rows[:, :, None] * self.size + columns[:, None, :]
            total += np.bincount(cells.ravel(), covariance.ravel(), len(total))
        return total.reshape(self.size, self.size)

    def sum_by(self, groups: Ints, values: Floats) -> Floats:
        """Add each seat's value to its player's and its seat's parameter, in one row per group."""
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
        """Return the gradient, the information and the squared residuals of these games."""
        size, players = len(strengths), slice(self._players)
        gradient, (information, covariance) = np.zeros(size), np.zeros((2, size, size))
        odds = np.exp(strengths[players])
        chances = odds[:, None] / (odds[:, None] + odds)
        gradient[players] = self._half * (1 - 2 * chances).sum(axis=1)
        information[players, players] = _laplacian(2 * self._half * chances * chances.T)
        covariance[players, players] = _laplacian(self._half * (chances**2 + chances.T**2))
        for seats in self._tables:  # each seat wins half a game
            odds = np.exp(strengths[seats])
            shares, games = odds / odds.sum(), len(odds) / 2
            misses = np.eye(len(odds)) - shares
            gradient[seats] = 0.5 - games * shares
            information[seats, seats] = games * (np.diag(shares) - np.outer(shares, shares))
            covariance[seats, seats] = misses.T @ misses / 2
        return gradient, information, covariance


def _laplacian(weights: Floats) -> Floats:
    """Return the Laplacian matrix of a graph with these edge weights."""
    matrix: Floats = np.diag(weights.sum(axis=1)) - weights
    return matrix


def fit_ratings(results: Results | StoredResults) -> Ratings:
    """Fit the ratings by maximum likelihood. The covariance treats each deal as one sample."""
    count = len(results.names)
    seatings, virtual = _no_games(count), _VirtualGames(count)
    for part in results.parts():
        seatings = _merged(_joined(seatings, _real_games(part)))
    tables, constraint = _without_negative_wins(seatings), _mean_constraint(count)
    strengths = _maximize(tables, virtual, constraint)
    # Virtual games count as samples too, so a player who won every game still has a variance.
    _, information, covariance = virtual.terms(strengths)
    modelled = np.linalg.inv(tables.information(strengths) + information + constraint).astype(float)
    deals = np.zeros(tables.size)
    for part in results.parts():
        games = _real_games(part)
        by_deal = games.sum_by(part.deals, games.residuals(strengths))
        covariance += by_deal.T @ by_deal
        deals += np.count_nonzero(games.sum_by(part.deals, games.seated), axis=0)
    return Ratings(count, strengths, modelled @ covariance @ modelled, modelled, deals)


def _maximize(tables: _Tables, virtual: _VirtualGames, constraint: Floats) -> Floats:
    """Maximize by Newton's method. SciPy is slow to import, and the Hessian is needed anyway."""

    def gradient_at(strengths: Floats) -> Floats:
        return tables.gradient(strengths) + virtual.terms(strengths)[0]

    strengths = np.zeros(tables.size)
    for _step in range(_MAX_STEPS):
        gradient, information, _ = virtual.terms(strengths)
        gradient += tables.gradient(strengths)
        step = np.linalg.solve(tables.information(strengths) + information + constraint, gradient)
        if (longest := float(np.abs(step).max())) < 1e-6:
            return strengths + step
        step /= max(longest / _LONGEST_STEP, 1)
        # Halve a step that goes far past the maximum.
        while gradient_at(strengths + step) @ step < -abs(gradient @ step) / 2:
            step /= 2
        strengths += step
    return strengths


def _size(players: int) -> int:
    return players + int(_FIRST_SEAT[-1]) + 1


def _mean_constraint(players: int) -> Floats:
    """Return the term that fixes each group's mean at zero, as results give only differences."""
    constraint = np.zeros((_size(players),) * 2)
    for first, end in itertools.pairwise([0, *(players + _FIRST_SEAT[2:]), _size(players)]):
        constraint[first:end, first:end] = 1
    return constraint


def _real_games(results: Results) -> _Tables:
    count, seated = len(results.names), results.seated
    zero = _size(count) - 1
    seats = count + _FIRST_SEAT[results.seats, None] + np.arange(MAX_SEATS)
    players, seats = np.where(seated, results.players, zero), np.where(seated, seats, zero)
    may_have_won = np.zeros_like(seated) if results.by_forfeit is None else results.by_forfeit
    wins = results.shares * seated
    return _Tables(players, seats, seated.astype(float), wins, _size(count), may_have_won)


def _no_games(count: int) -> _Tables:
    ints, floats = np.zeros((0, MAX_SEATS), np.int64), np.zeros((0, MAX_SEATS))
    return _Tables(ints, ints, floats, floats, _size(count), ints > 0)


def _joined(one: _Tables, other: _Tables) -> _Tables:
    both = {key: np.concatenate([getattr(one, key), getattr(other, key)]) for key in _ROW_FIELDS}
    return _Tables(size=one.size, **both)


def _merged(games: _Tables) -> _Tables:
    """Merge the games of each seating into one row, so that more games do not slow the fit."""
    keys = games.players @ games.size ** np.arange(MAX_SEATS)
    keys = keys << MAX_SEATS | games.may_have_won @ (1 << np.arange(MAX_SEATS))
    _, first, seating = np.unique(keys, return_index=True, return_inverse=True)
    wins = np.stack([np.bincount(seating, column) for column in games.wins.T], axis=1)
    firsts = {key: getattr(games, key)[first] for key in _ROW_FIELDS}
    return replace(_Tables(size=games.size, **firsts), wins=wins.astype(float))


def _without_negative_wins(games: _Tables) -> _Tables:
    """Clip negative wins, which luck adjustment can produce, keeping each row's total."""
    wins = np.maximum(games.wins, 0)
    wins *= (games.wins.sum(axis=1) / np.maximum(wins.sum(axis=1), 1e-12))[:, None].clip(0)
    return replace(games, wins=wins)

"""One joint fit of every player's rating and every seat's advantage, for 2 to 4 players.

A seat wins in proportion to exp(its player's strength + the seat's advantage). That is Luce's
choice model, and at two players it is Elo's. Virtual drawn games keep every figure finite: one for
each player, spread over its opponents, and one between equals at each size of table.

A forfeit shows only that one of the other seats won, and not which of them.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from potion_ai.records.rows import MAX_SEATS
from potion_ai.support.progress import Progress, no_progress
from tournaments.stats.intervals import Estimate, Floats, Ints, pooled_variance
from tournaments.stats.results import Results, StoredResults

ELO = 400 / math.log(10)  # Elo points in one unit of strength

# The parameters are the players' strengths, then the seats of tables for 2, 3 and 4, and last a
# zero that stands in wherever a game has no player or no seat.
_FIRST_SEAT = np.array([0, 0, 0, 2, 5, 9])
_ROW_FIELDS = ("players", "seats", "seated", "wins", "may_have_won")
_MAX_STEPS = 200
_LONGEST_STEP = 1.0
_TOLERANCE = 1e-6  # the fit ends with a step that is shorter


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
            np.add.at(total, cells.ravel(), covariance.ravel())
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

    def gradient(self, strengths: Floats) -> Floats:
        gradient, chances = np.zeros(len(strengths)), self._chances(strengths)
        gradient[: self._players] = self._half * (self._players - 2 * chances.sum(axis=1))
        for seats, shares in self._seat_shares(strengths):
            gradient[seats] = 0.5 - len(shares) / 2 * shares
        return gradient

    def information(self, strengths: Floats) -> Floats:
        weights = self._chances(strengths)
        weights *= 2 * self._half * (1 - weights)
        information = _laplacian(weights, len(strengths))
        for seats, shares in self._seat_shares(strengths):
            information[seats, seats] = (
                len(shares) / 2 * (np.diag(shares) - np.outer(shares, shares))
            )
        return information

    def squared_residuals(self, strengths: Floats) -> Floats:
        chances = self._chances(strengths)
        squares = _laplacian(self._half * (chances**2 + chances.T**2), len(strengths))
        for seats, shares in self._seat_shares(strengths):
            misses = np.eye(len(shares)) - shares
            squares[seats, seats] = misses.T @ misses / 2
        return squares

    def _chances(self, strengths: Floats) -> Floats:
        """Return the chance that the row's player beats the column's."""
        odds = np.exp(strengths[: self._players])
        chances: Floats = odds[:, None] + odds
        return np.divide(odds[:, None], chances, out=chances)

    def _seat_shares(self, strengths: Floats) -> Iterator[tuple[slice, Floats]]:
        """Yield each table's seats with their expected shares. Each seat wins half a game."""
        for seats in self._tables:
            odds = np.exp(strengths[seats])
            yield seats, odds / odds.sum()


def _laplacian(weights: Floats, size: int) -> Floats:
    """Return the Laplacian matrix of a graph with these edge weights, padded with zeros."""
    matrix, nodes = np.zeros((size, size)), len(weights)
    np.negative(weights, out=matrix[:nodes, :nodes])
    matrix[np.diag_indices(nodes)] += weights.sum(axis=1)
    return matrix


def fit_ratings(results: Results | StoredResults, progress: Progress = no_progress) -> Ratings:
    """Fit the ratings by maximum likelihood. The covariance treats each deal as one sample.

    `progress` is given a rough percentage, which leaves a part for the figures that follow the fit.
    """
    count = len(results.names)
    tables, virtual = _without_negative_wins(_seatings(results)), _VirtualGames(count)
    strengths = _maximize(tables, virtual, lambda share: progress(int(10 + 50 * share), 100))
    progress(60, 100)
    modelled = np.linalg.inv(_information(tables, virtual, strengths)).astype(float, copy=False)
    # Virtual games count as samples too, so a player who won every game still has a variance.
    covariance, deals = virtual.squared_residuals(strengths), np.zeros(tables.size)
    progress(65, 100)
    for part in results.parts():
        games = _real_games(part)
        met = np.count_nonzero(games.sum_by(part.deals, games.seated), axis=0)
        present = np.flatnonzero(met)  # among many players, a part has only a few
        by_deal = games.sum_by(part.deals, games.residuals(strengths))[:, present]
        covariance[np.ix_(present, present)] += by_deal.T @ by_deal
        deals += met
    progress(75, 100)
    return Ratings(count, strengths, modelled @ covariance @ modelled, modelled, deals)


def _maximize(tables: _Tables, virtual: _VirtualGames, report: Callable[[float], None]) -> Floats:
    """Maximize by Newton's method. SciPy is slow to import, and the Hessian is needed anyway.

    `report` is called with an estimate of the share of the steps that are done.
    """

    def gradient_at(strengths: Floats) -> Floats:
        return tables.gradient(strengths) + virtual.gradient(strengths)

    strengths = np.zeros(tables.size)
    gradient = gradient_at(strengths)
    for done in range(1, _MAX_STEPS + 1):
        step = np.linalg.solve(_information(tables, virtual, strengths), gradient)
        if (longest := float(np.abs(step).max())) < _TOLERANCE:
            return strengths + step
        step /= max(longest / _LONGEST_STEP, 1)
        # A step gains about one digit.
        report(done / (done + math.log10(min(longest, _LONGEST_STEP) / _TOLERANCE)))
        # Halve a step that goes far past the maximum.
        while (following := gradient_at(strengths + step)) @ step < -abs(gradient @ step) / 2:
            step /= 2
        strengths, gradient = strengths + step, following
    return strengths


def _information(tables: _Tables, virtual: _VirtualGames, strengths: Floats) -> Floats:
    """Return the information of all games, with a term that fixes each group's mean at zero.

    Without that term it has no inverse, because results give only differences.
    """
    information = virtual.information(strengths)
    information += tables.information(strengths)
    players = tables.size - _size(0)
    for first, end in itertools.pairwise([0, *(players + _FIRST_SEAT[2:]), tables.size]):
        information[first:end, first:end] += 1
    return information


def _size(players: int) -> int:
    return players + int(_FIRST_SEAT[-1]) + 1


def _seatings(results: Results | StoredResults) -> _Tables:
    """Return one row for each seating. Parts are merged whenever they outgrow the merged rows."""
    parts = [_no_games(len(results.names))]
    for part in results.parts():
        parts.append(_real_games(part))
        if sum(len(each.wins) for each in parts[1:]) > len(parts[0].wins):
            parts = [_merged(_joined(parts))]
    return _merged(_joined(parts)) if len(parts) > 1 else parts[0]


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


def _joined(parts: Sequence[_Tables]) -> _Tables:
    fields = {key: np.concatenate([getattr(part, key) for part in parts]) for key in _ROW_FIELDS}
    return _Tables(size=parts[0].size, **fields)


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

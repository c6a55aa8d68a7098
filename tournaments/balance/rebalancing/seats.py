"""Rebalancing the seats: whites for the most of a gap, and points for the rest."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from potion_ai.rules.seat_bonuses import BONUS_LIMITS, Row
from tournaments.stats.intervals import Floats

AIM = 0.01  # of a seat's share of wins; a point inside the limit
_TRIES = 6
# What a white and a point add to the logarithm of a seat's share, until trials say better.
_GUESS, _TRUST_IN_GUESS = np.array([0.8, 0.12]), 0.05
_MOST_POINTS = 6  # that are tried: beyond a white's worth, a white is the smaller change


class Bonuses(NamedTuple):
    whites: Row
    points: Row


Trials = dict[Bonuses, Floats]  # each seat's share of wins


def rebalance_seats(
    tables: Sequence[Bonuses], measure: Callable[[Sequence[Bonuses]], list[Floats]]
) -> list[Bonuses]:
    """For each size of table, the bonuses that measured fairest."""
    trials: list[Trials] = [{} for _ in tables]
    due = dict(enumerate(tables))
    for _ in range(_TRIES):
        for (table, bonuses), shares in zip(due.items(), measure([*due.values()]), strict=True):
            trials[table][bonuses] = shares
        unfair = [table for table in due if _gap(trials[table][due[table]]) > AIM]
        due = {table: _proposal(trials[table]) for table in unfair}
        due = {table: bonuses for table, bonuses in due.items() if bonuses not in trials[table]}
        if not due:
            break
    return [
        min(tried, key=lambda one: _cost(_gap(tried[one]), sum(one.whites), sum(one.points)))
        for tried in trials
    ]


def _proposal(trials: Trials) -> Bonuses:
    """The smallest bonuses that a fit to the trials expects to be fair, or else the fairest."""
    nearest = min(trials, key=lambda bonuses: _gap(trials[bonuses]))
    seats = len(nearest.whites)
    given = _centred(np.array(list(trials), float))
    logs = _centred(np.log(np.clip(list(trials.values()), 0.01, None)))
    causes = (given - given.mean(axis=0)).transpose(0, 2, 1).reshape(-1, 2)
    results = (logs - logs.mean(axis=0)).ravel()
    prior = _TRUST_IN_GUESS * np.eye(2)
    worth = np.linalg.solve(causes.T @ causes + prior, causes.T @ results + prior @ _GUESS)
    worth = np.maximum(worth, _GUESS / 8)

    whites, points = _rows(BONUS_LIMITS["starting_whites"], seats), _rows(_MOST_POINTS, seats)
    shifts = worth[0] * (whites - nearest.whites)[:, None] + worth[1] * (points - nearest.points)
    weights = np.clip(trials[nearest], 0.01, None) * np.exp(shifts)
    gaps = np.abs(weights / weights.sum(axis=2, keepdims=True) - 1 / seats).max(axis=2)
    costs = _cost(gaps, whites.sum(axis=1)[:, None], points.sum(axis=1))
    best = np.unravel_index(np.argmin(costs), gaps.shape)
    return Bonuses(tuple(whites[best[0]].tolist()), tuple(points[best[1]].tolist()))


def _cost(gap: Any, whites: Any, points: Any) -> Any:
    """Of bonuses that are about as fair, the smaller are better."""
    return np.maximum(gap, AIM / 2) + 0.001 * (whites + points)


def _rows(most: int, seats: int) -> Floats:
    """Every row in which some seat gets nothing: what all get helps nobody."""
    rows = itertools.product(range(most + 1), repeat=seats)
    return np.array([row for row in rows if not all(row)])


def _centred(by_seat: Floats) -> Floats:
    centred: Floats = by_seat - by_seat.mean(axis=-1, keepdims=True)
    return centred


def _gap(shares: Floats) -> float:
    return float(np.abs(shares - 1 / len(shares)).max())

"""Rebalancing the seats: starting whites close most of a gap, and starting points the rest."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from potion_ai.rules.seat_bonuses import BONUS_LIMITS, BySeat
from tournaments.stats.intervals import Floats

TARGET = 0.01  # the gap in a seat's share of wins to reach; stricter than the limit of 2%
_TRIES = 6
# The prior for what a white and a point add to the logarithm of a seat's share, and its weight.
_PRIOR, _PRIOR_WEIGHT = np.array([0.8, 0.12]), 0.05
_MOST_POINTS = 6  # more points than this are worth a white, which is the smaller change


class Bonuses(NamedTuple):
    whites: BySeat
    points: BySeat


Trials = dict[Bonuses, Floats]  # each seat's share of wins


def rebalance_seats(
    tables: Sequence[Bonuses], measure: Callable[[Sequence[Bonuses]], list[Floats]]
) -> list[Bonuses]:
    """Return the fairest measured bonuses for each table size."""
    trials: list[Trials] = [{} for _ in tables]
    pending = dict(enumerate(tables))
    for _ in range(_TRIES):
        for (table, bonuses), shares in zip(
            pending.items(), measure([*pending.values()]), strict=True
        ):
            trials[table][bonuses] = shares
        unfair = [table for table in pending if _gap(trials[table][pending[table]]) > TARGET]
        pending = {table: _proposal(trials[table]) for table in unfair}
        pending = {
            table: bonuses for table, bonuses in pending.items() if bonuses not in trials[table]
        }
        if not pending:
            break
    return [
        min(tried, key=lambda one: _cost(_gap(tried[one]), sum(one.whites), sum(one.points)))
        for tried in trials
    ]


def _proposal(trials: Trials) -> Bonuses:
    """Propose the next bonuses: the smallest and fairest, by a ridge regression on the trials."""
    nearest = min(trials, key=lambda bonuses: _gap(trials[bonuses]))
    seats = len(nearest.whites)
    given = _centred(np.array(list(trials), float))
    logs = _centred(np.log(np.clip(list(trials.values()), 0.01, None)))
    inputs = (given - given.mean(axis=0)).transpose(0, 2, 1).reshape(-1, 2)
    results = (logs - logs.mean(axis=0)).ravel()
    prior = _PRIOR_WEIGHT * np.eye(2)
    worth = np.linalg.solve(inputs.T @ inputs + prior, inputs.T @ results + prior @ _PRIOR)
    worth = np.maximum(worth, _PRIOR / 8)

    whites, points = _rows(BONUS_LIMITS["starting_whites"], seats), _rows(_MOST_POINTS, seats)
    shifts = worth[0] * (whites - nearest.whites)[:, None] + worth[1] * (points - nearest.points)
    weights = np.clip(trials[nearest], 0.01, None) * np.exp(shifts)
    gaps = np.abs(weights / weights.sum(axis=2, keepdims=True) - 1 / seats).max(axis=2)
    costs = _cost(gaps, whites.sum(axis=1)[:, None], points.sum(axis=1))
    best = np.unravel_index(np.argmin(costs), gaps.shape)
    return Bonuses(tuple(whites[best[0]].tolist()), tuple(points[best[1]].tolist()))


def _cost(gap: Any, whites: Any, points: Any) -> Any:
    """Score bonuses, lower being better. Among about equally fair ones, the smallest win."""
    return np.maximum(gap, TARGET / 2) + 0.001 * (whites + points)


def _rows(most: int, seats: int) -> Floats:
    """List every assignment of bonuses to seats in which some seat gets nothing."""
    rows = itertools.product(range(most + 1), repeat=seats)
    return np.array([row for row in rows if not all(row)])


def _centred(by_seat: Floats) -> Floats:
    centred: Floats = by_seat - by_seat.mean(axis=-1, keepdims=True)
    return centred


def _gap(shares: Floats) -> float:
    return float(np.abs(shares - 1 / len(shares)).max())

"""Simulated tournaments of bots with known ratings and unequal seats.

Winners are drawn with the chances that known ratings and seat advantages give. `luck` says how the
games of a deal hang together: not at all, the deal favours one seat in all its games (as real deals
do), or it favours one bot in all of them (the worst case for an interval that counts games).
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from potion_ai.records.rows import MAX_SEATS
from tournaments.stats.ratings import fit_ratings
from tournaments.stats.results import NOBODY, Results

SEAT_ELO = np.array([50.0, 10.0, -20.0, -40.0])


class Case(NamedTuple):
    seats: int
    elos: tuple[float, ...]
    deals: int
    luck: str


def seatings(bots: int, seats: int) -> np.ndarray:
    """The games of one deal: every table, turned through every seat."""
    if bots >= seats:
        tables = list(itertools.combinations(range(bots), seats))
    else:
        tables = [[(first + seat) % bots for seat in range(seats)] for first in range(bots)]
    return np.array([np.roll(table, turn) for table in tables for turn in range(seats)])


def simulate(case: Case, rng: np.random.Generator) -> Results:
    """The seat with the highest strength plus Gumbel noise wins, which is the rating model."""
    table = seatings(len(case.elos), case.seats)
    deals = np.repeat(np.arange(case.deals), len(table))
    players = np.tile(table, (case.deals, 1))
    noise = rng.gumbel(size=players.shape)
    if case.luck == "seat":
        shared = rng.gumbel(size=(case.deals, case.seats))[deals]
    elif case.luck == "bot":
        copy = np.tril(players[:, :, None] == players[:, None, :], -1).sum(axis=2)
        shared = rng.gumbel(size=(case.deals, len(case.elos), case.seats))
        shared = shared[deals[:, None], players, copy]
    else:
        shared = noise
    noise = np.where(rng.random((len(players), 1)) < 0.7, shared, noise)
    strengths = (np.array(case.elos)[players] + SEAT_ELO[: case.seats]) * math.log(10) / 400
    shares = np.eye(MAX_SEATS)[(strengths + noise).argmax(axis=1)]
    players = np.pad(players, ((0, 0), (0, MAX_SEATS - case.seats)), constant_values=NOBODY)
    return Results(tuple(map(str, range(len(case.elos)))), players, shares, deals)


def coverage(case: Case, runs: int, seed: int = 1) -> float:
    """The share of intervals, over all bots and runs, that hold the bot's true rating."""
    rng = np.random.default_rng(seed)
    truth = np.array(case.elos) - np.mean(case.elos)
    held = 0
    for _ in range(runs):
        ratings = fit_ratings(simulate(case, rng))
        intervals = map(ratings.of_player, range(len(truth)))
        held += sum(i.low <= elo <= i.high for i, elo in zip(intervals, truth, strict=True))
    return held / (runs * len(truth))

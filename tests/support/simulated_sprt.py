"""Simulated SPRT matches, with the real schedule, unequal seats and a known strength."""

import itertools
import math

import numpy as np
from scipy.optimize import brentq

from tournaments.planning.schedule import Schedule
from tournaments.planning.sprt import Sprt
from tournaments.stats.sprt import SprtResult, SprtTally

SEAT_STRENGTH = np.array([0.5, 0.0, -0.2, -0.3])
ORDERS = 6  # after so many deals the orders around the table repeat


def candidate_seats(players: int) -> np.ndarray:
    """By deal, game and seat: whether the candidate sits there."""
    schedule = Schedule(["a", "b"], ["a", "b"], players, gauntlet=False)
    return np.array([[game.seats for game in schedule.deal(n)] for n in range(ORDERS)]) == 0


def chances(held: np.ndarray, strength: float) -> np.ndarray:
    odds = np.exp(SEAT_STRENGTH[: held.shape[-1]] + strength * held)
    return odds / odds.sum(axis=-1, keepdims=True)


def strength_for(held: np.ndarray, model: str, elo: float) -> float:
    """The strength at which the model's own measure of the candidate is `elo`."""

    def excess(strength: float) -> float:
        wins = (chances(held, strength) * held).sum(axis=-1)
        if model == "logistic":
            part, odds = held.mean(axis=-1), 10 ** (elo / 400)
            return wins.mean() - (part * odds / (part * odds + 1 - part)).mean()
        games = held.shape[1]
        variance = (wins * (1 - wins)).mean() + games * wins.mean(axis=1).var()
        return (wins.mean() - 0.5) / math.sqrt(variance) - elo * math.log(10) / 800

    return brentq(excess, -5, 5)


def run_tests(test: Sprt, players: int, elo: float, runs: int, seed: int = 1) -> list[SprtResult]:
    rng, held = np.random.default_rng(seed), candidate_seats(players)
    masks = (held @ (1 << np.arange(players))).tolist()
    thresholds = chances(held, strength_for(held, test.model, elo)).cumsum(axis=-1)[..., :-1]
    results = []
    for _ in range(runs):
        tally = SprtTally(test)
        for order in itertools.cycle(range(ORDERS)):
            winners = (rng.random((held.shape[1], 1)) > thresholds[order]).sum(axis=1).tolist()
            games = zip(masks[order], winners, strict=True)
            if tally.add_deal((players, mask, 1 << winner) for mask, winner in games):
                break
        results.append(tally.result())
    return results

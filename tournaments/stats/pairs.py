"""A match of two bots at two seats, in the figures that fastchess and Fishtest print."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from tournaments.stats.intervals import Z95
from tournaments.stats.results import Results
from tournaments.stats.sprt import NORMALIZED_ELO


@dataclass(frozen=True)
class MatchElo:
    """The first bot's lead, with no allowance for seats."""

    elo: float
    elo_low: float
    elo_high: float
    normalized: float
    los: float  # the likelihood of superiority, 0 to 1

    @property
    def error(self) -> float:
        """Half the 95% interval."""
        return (self.elo_high - self.elo_low) / 2


def match_elo(counts: Sequence[int]) -> MatchElo | None:
    """Compute the lead from counts of losses, draws and wins, or of pairs worth 0 to 2 points.

    Return None if all samples are equal, or if the interval reaches a score of 0 or 1.
    """
    if np.count_nonzero(counts) < 2:
        return None
    scores = np.linspace(0, 1, len(counts))
    mean = float(np.average(scores, weights=counts))
    variance = float(np.average(np.square(scores - mean), weights=counts))
    error = math.sqrt(variance / sum(counts))
    low, high = mean - Z95 * error, mean + Z95 * error
    if low <= 0 or high >= 1:
        return None
    normalized = NORMALIZED_ELO * (mean - 0.5) / math.sqrt(variance * (len(counts) // 2))
    los = NormalDist().cdf((mean - 0.5) / error)
    return MatchElo(_elo(mean), _elo(low), _elo(high), normalized, los)


def count_pairs(results: Results, player: int, opponent: int) -> list[int]:
    """Count the two-game deals against `opponent` that gave `player` 0, ½, 1, 1½ and 2 points."""
    is_theirs = np.isin(results.players[:, :2], (player, opponent)).all(axis=1)
    points = results.by_deal(is_theirs * (results.shares * (results.players == player)).sum(axis=1))
    is_pair = results.by_deal(is_theirs.astype(float)) == 2
    return list(map(int, np.bincount(np.rint(2 * points[is_pair]).astype(int), minlength=5)))


def _elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score))

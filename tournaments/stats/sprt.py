"""The generalized sequential probability ratio test: is a candidate stronger than a baseline?

A sample is one deal: the candidate's mean share of the win over the deal's games. Each hypothesis
is represented by the most likely distribution of samples that satisfies it. At two players this is
the pentanomial test of Fishtest and fastchess.
"""

import dataclasses
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from potion_ai.records.rows import Rows
from tournaments.planning.sprt import Sprt
from tournaments.stats.intervals import Floats
from tournaments.stats.results import counted_rows

NORMALIZED_ELO = 800 / math.log(10)

_EMPTY_BIN = 0.001  # the count of a score that has not occurred
_MAX_ROUNDS = 200
_WHOLE_WIN = 12  # divisible among two, three or four winners
_GROWTH_BETWEEN_CHECKS = 1.01

Outcome = tuple[int, int, int]  # the seat count, and seat masks of the candidate and the winners
SeatShares = tuple[float, ...]  # for each game of a deal, the candidate's share of the seats


class _Histogram:
    """How often each score occurred. A listed score with a count of zero stays possible."""

    def __init__(self, counts: Mapping[float, float]) -> None:
        self._scores = np.array(list(counts), float)
        self._counts = np.array([count or _EMPTY_BIN for count in counts.values()], float)
        self._shares = self._counts / self._counts.sum()

    def fit_mean(self, mean: float) -> float:
        """Return the highest log-likelihood of any distribution with this mean."""
        return float(self._counts @ np.log(self._fit_zero_mean(self._scores - mean)))

    def fit_effect(self, par: float, effect: float) -> float:
        """Return the highest log-likelihood of any distribution with (mean - par) / sd = effect.

        Each round linearizes the constraint around the last fit, until the fit converges.
        """
        fit = better = np.full(len(self._scores), 1 / len(self._scores))
        extreme = self._scores == (1 if effect > 0 else 0)
        for round_ in range(_MAX_ROUNDS):
            squares = np.square(self._scores - fit @ self._scores)
            sd = np.sqrt(fit @ squares)
            excess = self._scores - par - effect * (sd + squares / sd) / 2
            if not excess.min() < 0 < excess.max():  # no solution near this fit
                fit = (fit + extreme) / 2
                continue
            better = self._fit_zero_mean(excess)
            if np.abs(better - fit).max() < 1e-7:
                break
            fit = better if round_ < 10 else (fit + better) / 2  # damping stops oscillation
        return float(self._counts @ np.log(better))

    def _fit_zero_mean(self, values: Floats) -> Floats:
        """Return the most likely distribution under which the mean of `values` is zero."""
        from scipy.optimize import brentq  # imported late, since SciPy is slow to load

        bins = list(zip(self._shares.tolist(), values.tolist(), strict=True))

        def mean(
            multiplier: float,
        ) -> float:  # for so few bins, plain floats are faster than arrays
            total: float = sum([share * value / (1 + multiplier * value) for share, value in bins])
            return total

        low, high = (-(1 - 1e-14) / float(end) for end in (values.max(), values.min()))
        fit: Floats = self._shares / (1 + brentq(mean, low, high, xtol=1e-15) * values)
        return fit


def log_likelihood_ratio(test: Sprt, counts: Mapping[float, float], parts: SeatShares) -> float:
    """Compute the LLR of deals with the same seating, from how often each score occurred."""
    steps = 2 * len(parts)
    histogram = _Histogram({step / steps: 0.0 for step in range(steps + 1)} | dict(counts))
    return _fit(test, histogram, parts, test.elo1) - _fit(test, histogram, parts, test.elo0)


def _fit(test: Sprt, histogram: _Histogram, parts: SeatShares, elo: float) -> float:
    if test.model == "normalized":
        effect = elo / NORMALIZED_ELO * math.sqrt(len(parts))
        return histogram.fit_effect(sum(parts) / len(parts), effect)
    odds = 10 ** (elo / 400)
    return histogram.fit_mean(sum(p * odds / (p * odds + 1 - p) for p in parts) / len(parts))


@dataclass(frozen=True)
class SprtResult:
    """The state of a test. Once it has a verdict, later deals change nothing."""

    test: Sprt
    deals: int
    llr: float
    verdict: str | None  # "H0", "H1", or None while it is undecided
    path: tuple[tuple[int, float], ...] = ()  # the deals and the LLR at each check

    def as_dict(self) -> dict[str, Any]:
        lower, upper = self.test.bounds
        state = {"deals": self.deals, "llr": self.llr, "verdict": self.verdict}
        return dataclasses.asdict(self.test) | {"lower": lower, "upper": upper} | state


class SprtTally:
    """A test in progress. Give it whole deals in the order of the schedule.

    It checks the LLR after each of the first 200 deals, and then whenever the number of deals has
    grown by one percent, so a test of a million games costs about a thousand fits.
    """

    def __init__(self, test: Sprt) -> None:
        self._test = test
        self._counts: defaultdict[SeatShares, Counter[float]] = defaultdict(Counter)
        self._deals = 0
        self._next_check = 1
        self._verdict: str | None = None
        self._path: list[tuple[int, float]] = []

    def add_deal(self, games: Iterable[Outcome]) -> bool:
        """Count a deal, and return whether the test has a verdict."""
        if self._verdict is None:
            parts, won = [], 0
            for seats, candidate, winners in games:
                parts.append(candidate.bit_count() / seats)
                won += _WHOLE_WIN * (candidate & winners).bit_count() // winners.bit_count()
            self._counts[tuple(sorted(parts))][won / (_WHOLE_WIN * len(parts))] += 1
            self._deals += 1
            if self._deals >= self._next_check:
                self._check_bounds()
        return self._verdict is not None

    def result(self) -> SprtResult:
        return SprtResult(self._test, self._deals, self._llr(), self._verdict, tuple(self._path))

    def _check_bounds(self) -> None:
        llr, (lower, upper) = self._llr(), self._test.bounds
        self._verdict = "H0" if llr <= lower else "H1" if llr >= upper else None
        self._next_check = int(self._deals * _GROWTH_BETWEEN_CHECKS)
        self._path.append((self._deals, llr))

    def _llr(self) -> float:
        kinds = self._counts.items()
        return float(
            sum(log_likelihood_ratio(self._test, counts, parts) for parts, counts in kinds)
        )


def tally_games(test: Sprt, rows: Rows, candidate: int, games_per_deal: int) -> SprtTally:
    """Tally a run's games, up to the first incomplete deal."""
    tally = SprtTally(test)
    rows = rows[counted_rows(rows)]
    rows = rows[np.argsort(rows["deal"], kind="stable")]
    rows = rows[rows["deal"] >= 0]
    is_in_place = rows["deal"] == np.arange(len(rows)) // max(games_per_deal, 1)
    deals = int(np.append(is_in_place, False).argmin()) // max(games_per_deal, 1)
    if deals:
        held = (rows["players"] == candidate) @ (1 << np.arange(4))
        games = zip(rows["seats"].tolist(), held.tolist(), rows["winners"].tolist(), strict=True)
        for _ in range(deals):
            if tally.add_deal(itertools.islice(games, games_per_deal)):
                break
    return tally

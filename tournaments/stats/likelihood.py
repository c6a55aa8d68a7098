"""The log-likelihood ratio of the generalized SPRT, as Fishtest and fastchess use it.

A sample is a score from 0 to 1. Each hypothesis is represented by the most likely distribution of
scores that satisfies it, so nothing is assumed about draws or about correlation within a deal.
"""

from collections.abc import Mapping

import numpy as np

from tournaments.stats.intervals import Floats

EMPTY_BIN = 0.001
_MAX_ROUNDS = 200


class Histogram:
    """How often each score occurred. A listed score with a count of zero stays possible."""

    def __init__(self, counts: Mapping[float, float]) -> None:
        self._scores = np.array(list(counts), float)
        self._counts = np.array([count or EMPTY_BIN for count in counts.values()], float)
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

"""Ratios with confidence intervals, computed from sums of constant size.

Every figure of a profile is a ratio of two counts. The games of one deal share their luck, so a
deal is one sample, and the ratio's variance is estimated from the differences between deals.
"""

import math
from collections.abc import Iterable
from dataclasses import astuple, dataclass

import numpy as np
from scipy import special

from tournaments.stats.intervals import Estimate, Floats, share_interval


@dataclass(frozen=True, slots=True)
class Ratio:
    """Sums over samples, each of which has a numerator and a denominator."""

    samples: float = 0.0
    numerator: float = 0.0
    denominator: float = 0.0
    numerator_squared: float = 0.0
    product: float = 0.0
    denominator_squared: float = 0.0

    @classmethod
    def of(cls, samples: Iterable[tuple[float, float]]) -> "Ratio":
        pairs = np.array(list(samples), dtype=np.float64).reshape(-1, 2)
        return cls(*ratio_sums(pairs[:, :1], pairs[:, 1:])[0].tolist())

    def __add__(self, other: "Ratio") -> "Ratio":
        return Ratio(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def mean(self, alpha: float = 0.05) -> Estimate | None:
        """Estimate the ratio, with Student's t interval at the significance level `alpha`."""
        if not self.denominator:
            return None
        value = self.numerator / self.denominator
        quantile = (
            special.stdtrit(self.samples - 1, 1 - alpha / 2) if self.samples > 1 else math.inf
        )
        margin = float(quantile) * math.sqrt(self._variance())
        return Estimate(value, value - margin, value + margin)

    def share(self, alpha: float = 0.05) -> Estimate | None:
        """Estimate a ratio that lies between 0 and 1, with Wilson's interval."""
        if not self.denominator:
            return None
        share = self.numerator / self.denominator
        return share_interval(
            share, self.denominator, self._squared_residuals(), self.samples, alpha
        )

    def _squared_residuals(self) -> float:
        ratio = self.numerator / self.denominator
        return max(
            0,
            self.numerator_squared - 2 * ratio * self.product + ratio**2 * self.denominator_squared,
        )

    def _variance(self) -> float:
        # Assume a residual of at least half a count, so that equal samples still give an interval.
        squares = max(self._squared_residuals(), 0.25)
        return squares * self.samples / max(1.0, self.samples - 1) / self.denominator**2


def ratio_sums(numerators: Floats, denominators: Floats) -> Floats:
    """Compute the fields of a `Ratio` for each column. The inputs have one row per sample."""
    terms = (
        denominators > 0,
        numerators,
        denominators,
        numerators * numerators,
        numerators * denominators,
        denominators * denominators,
    )
    return np.stack([term.sum(axis=0, dtype=np.float64) for term in terms], axis=1)

"""Rates with intervals, from sums that take the same room for any number of games.

Every figure of a profile is a ratio of two counts. The games of one deal meet the same luck, so a
deal is one sample, and the ratio's variance is estimated from how much deals differ.
"""

import math
from collections.abc import Iterable
from dataclasses import astuple, dataclass

import numpy as np
from scipy import special

from tournaments.stats.intervals import Estimate, Floats, share_interval


@dataclass(frozen=True, slots=True)
class Ratio:
    """Sums over samples, each of which has a count `numerator` out of a count `denominator`."""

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

    def mean(self, risk: float = 0.05) -> Estimate | None:
        """The ratio, with Student's interval that misses the truth with probability `risk`."""
        if not self.denominator:
            return None
        value = self.numerator / self.denominator
        errors = special.stdtrit(self.samples - 1, 1 - risk / 2) if self.samples > 1 else math.inf
        reach = float(errors) * math.sqrt(self._variance())
        return Estimate(value, value - reach, value + reach)

    def share(self, risk: float = 0.05) -> Estimate | None:
        """A ratio from 0 to 1, with the interval that every share has."""
        if not self.denominator:
            return None
        share = self.numerator / self.denominator
        return share_interval(share, self.denominator, self._scatter(), self.samples, risk)

    def _scatter(self) -> float:
        ratio = self.numerator / self.denominator
        return max(
            0,
            self.numerator_squared - 2 * ratio * self.product + ratio**2 * self.denominator_squared,
        )

    def _variance(self) -> float:
        # Samples that all agree prove no constancy, so half a count always stays in doubt.
        scatter = max(self._scatter(), 0.25)
        return scatter * self.samples / max(1.0, self.samples - 1) / self.denominator**2


def ratio_sums(numerators: Floats, denominators: Floats) -> Floats:
    """The fields of a `Ratio` for each column, from one row of counts for each sample."""
    terms = (
        denominators > 0,
        numerators,
        denominators,
        numerators * numerators,
        numerators * denominators,
        denominators * denominators,
    )
    return np.stack([term.sum(axis=0, dtype=np.float64) for term in terms], axis=1)

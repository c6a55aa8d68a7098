"""The figures of a profile: ratios with intervals, for the player and for the field.

Every figure is a ratio of two counts. The games of one deal share their luck, so a deal is one
sample, and the ratio's variance is estimated from the differences between deals.
"""

import math
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from tournaments.stats.intervals import Estimate, Floats, estimate_to_json, share_interval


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
        value, samples = self.numerator / self.denominator, self.samples
        # Assume a residual of at least half a count, so that equal samples still give an interval.
        squares = max(self._squared_residuals(value), 0.25)
        variance = squares * samples / max(1.0, samples - 1) / self.denominator**2
        quantile = special.stdtrit(samples - 1, 1 - alpha / 2) if samples > 1 else math.inf
        margin = float(quantile) * math.sqrt(variance)
        return Estimate(value, value - margin, value + margin)

    def share(self, alpha: float = 0.05) -> Estimate | None:
        """Estimate a ratio that lies between 0 and 1, with Wilson's interval."""
        if not self.denominator:
            return None
        share = self.numerator / self.denominator
        squares = self._squared_residuals(share)
        return share_interval(share, self.denominator, squares, self.samples, alpha)

    def _squared_residuals(self, ratio: float) -> float:
        cross_term = 2 * ratio * self.product
        return max(0, self.numerator_squared - cross_term + ratio**2 * self.denominator_squared)


def ratio_sums(numerators: Floats, denominators: Floats) -> Floats:
    """Compute the fields of a `Ratio` for each column. The inputs have one row per sample."""
    products = numerators**2, numerators * denominators, denominators**2
    terms = denominators > 0, numerators, denominators, *products
    return np.stack([term.sum(axis=0, dtype=np.float64) for term in terms], axis=1)


class Sides(NamedTuple):
    """One ratio for the player, and the same ratio for all other players."""

    own: Ratio = Ratio()
    field: Ratio = Ratio()

    def plus(self, sums: Any) -> "Sides":
        return Sides(self.own + Ratio(*sums[0]), self.field + Ratio(*sums[1]))


@dataclass(frozen=True)
class Figure:
    key: str
    group: str
    label: str
    is_share: bool
    sides: Sides

    def own(self, alpha: float = 0.05) -> Estimate | None:
        return self._estimate(self.sides.own, alpha)

    def field(self, alpha: float = 0.05) -> Estimate | None:
        """Estimate the figure for all other players, or return None if they have no data."""
        return self._estimate(self.sides.field, alpha)

    @property
    def direction(self) -> str:
        """An arrow if the player's and the field's 95% intervals do not overlap."""
        own, field = self.own(), self.field()
        if own is None or field is None:
            return ""
        return "▲" if own.low > field.high else "▼" if own.high < field.low else ""

    def show(self, number: float) -> str:
        if self.is_share:
            return f"{number:.0%}"
        return f"{number:z,.0f}" if abs(number) >= 100 else f"{number:z.2f}"

    def describe(self, estimate: Estimate | None) -> str:
        """Format a value with its interval."""
        if estimate is None:
            return "–"
        if math.isinf(estimate.high):
            return f"{self.show(estimate.value)} (one sample)"
        low, high = (self.show(end).removesuffix("%") for end in (estimate.low, estimate.high))
        return f"{self.show(estimate.value)} ({low} to {high})"

    def as_dict(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "group": self.group,
            "label": self.label,
            **estimate_to_json("player", self.own()),
            "player_samples": int(self.sides.own.samples),
            **estimate_to_json("field", self.field()),
            "field_samples": int(self.sides.field.samples),
        }

    def _estimate(self, ratio: Ratio, alpha: float) -> Estimate | None:
        found = ratio.share(alpha) if self.is_share else ratio.mean(alpha)
        if found and self.key != "luck" and math.isfinite(found.low):  # only luck can be negative
            return Estimate(
                found.value, min(max(found.low, self._minimum), found.value), found.high
            )
        return found

    @property
    def _minimum(self) -> float:
        return 1.0 if self.key in ("first_potion", "turns_per_potion") else 0.0

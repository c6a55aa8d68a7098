"""95% intervals that treat the games of one deal as one sample."""

import math
from dataclasses import dataclass, fields, is_dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

Z95 = NormalDist().inv_cdf(0.975)

# A few deals say little about their own spread, so the spread of independent games is mixed in
# with the weight of this many deals. benchmarks/coverage_of_ratings.py checks the outcome.
_TRUST_IN_MODEL = 4


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, error: float) -> "Estimate":
        """From a standard error."""
        return cls(value, value - Z95 * error, value + Z95 * error)

    @property
    def margin(self) -> float:
        """The longer side of the interval, so that value ± margin holds all of it."""
        return max(self.high - self.value, self.value - self.low)


def pooled_variance(observed: float, modelled: float, deals: float) -> float:
    """A variance from the one `observed` between deals and the one of independent games.

    The second can only raise the first: a few deals may happen to agree. The first is widened as
    Student's t would widen it, and for the mean that it was measured about.
    """
    mixed = (deals * observed + _TRUST_IN_MODEL * modelled) / (deals - 1 + _TRUST_IN_MODEL)
    return max(mixed, observed * (deals + 1) / max(deals - 1, 2))


def estimate_share(hits: Floats, trials: Floats) -> Estimate:
    """The share of trials that were hits, from the counts of each deal."""
    total = float(trials.sum())
    if total == 0:
        return Estimate(0.0, 0.0, 1.0)
    share = float(hits.sum()) / total
    scatter = float(np.square(hits - share * trials).sum())
    return share_interval(share, total, scatter, int(np.count_nonzero(trials)))


def share_interval(
    share: float, trials: float, scatter: float, deals: float, risk: float = 0.05
) -> Estimate:
    """Wilson's interval, for the number of independent trials that the deals are worth.

    It stays between 0 and 1, and has a width even when every trial, or none, was a hit. `scatter`
    is the sum over the deals of (hits - share * trials) squared.
    """
    share, errors = min(max(share, 0.0), 1.0), NormalDist().inv_cdf(1 - risk / 2)
    # One more hit and one more miss keep both variances above zero.
    modelled = trials * share * (1 - share) + 0.5
    worth = trials * modelled / pooled_variance(scatter + 0.5, modelled, deals)
    pull = errors**2 / worth
    middle = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = max(middle - margin, 0.0), min(middle + margin, 1.0)
    return Estimate(share, min(low, share), max(high, share))


def estimate_mean(values: Floats) -> Estimate:
    """The mean of one value for each deal, of two deals or more.

    One more deal that differs by a whole unit keeps the interval from having no width.
    """
    squares = float(np.square(values - values.mean()).sum()) + 1
    variance = pooled_variance(squares / len(values) ** 2, 0, len(values))
    return Estimate.around(float(values.mean()), math.sqrt(variance))


def estimate_to_json(key: str, estimate: Estimate | None) -> dict[str, float | None]:
    """An interval as all JSON has it: `x`, `x_low` and `x_high`, null where there is no number."""
    numbers = (estimate.value, estimate.low, estimate.high) if estimate else (math.nan,) * 3
    return {
        name: number if math.isfinite(number) else None
        for name, number in zip((key, f"{key}_low", f"{key}_high"), numbers, strict=True)
    }


def figures_to_json(figures: Any) -> Any:
    """Figures as JSON has them. An estimate `x` gives `x`, `x_low` and `x_high`."""
    if isinstance(figures, tuple):
        return [figures_to_json(item) for item in figures]
    intervals = set()
    if is_dataclass(figures):
        intervals = {field.name for field in fields(figures) if field.type == Estimate | None}
        figures = vars(figures)
    if not isinstance(figures, dict):
        return figures
    plain: dict[str, Any] = {}
    for key, value in figures.items():
        if isinstance(value, Estimate) or key in intervals:
            plain |= estimate_to_json(key, value)
        else:
            plain[key] = figures_to_json(value)
    return plain

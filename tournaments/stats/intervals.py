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

# A few deals give a poor estimate of the variance, so that of independent games is mixed in with
# the weight of this many deals.
_MODEL_WEIGHT = 4


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, error: float) -> "Estimate":
        """Make a normal interval from a standard error."""
        return cls(value, value - Z95 * error, value + Z95 * error)

    @property
    def margin(self) -> float:
        """The longer side of the interval, so that value ± margin covers the whole interval."""
        return max(self.high - self.value, self.value - self.low)


def pooled_variance(observed: float, modelled: float, deals: float) -> float:
    """Combine the variance `observed` between deals with that `modelled` for independent games.

    The modelled variance can only raise the result, because a few deals may agree by chance. The
    observed variance is widened for small samples, much as Student's t would widen it.
    """
    mixed = (deals * observed + _MODEL_WEIGHT * modelled) / (deals - 1 + _MODEL_WEIGHT)
    return max(mixed, observed * (deals + 1) / max(deals - 1, 2))


def estimate_share(hits: Floats, trials: Floats) -> Estimate:
    """Estimate the share of trials that were hits, from the counts of each deal."""
    total = float(trials.sum())
    if total == 0:
        return Estimate(0.0, 0.0, 1.0)
    share = float(hits.sum()) / total
    squares = float(np.square(hits - share * trials).sum())
    return share_interval(share, total, squares, int(np.count_nonzero(trials)))


def share_interval(
    share: float, trials: float, squares: float, deals: float, alpha: float = 0.05
) -> Estimate:
    """Return Wilson's interval, using the deals' effective number of independent trials.

    The interval stays between 0 and 1, and has a width even if all trials or none were hits.
    `squares` is the sum over the deals of (hits - share * trials) squared.
    """
    share, z = min(max(share, 0.0), 1.0), NormalDist().inv_cdf(1 - alpha / 2)
    # One more hit and one more miss keep both variances above zero.
    modelled = trials * share * (1 - share) + 0.5
    effective_trials = trials * modelled / pooled_variance(squares + 0.5, modelled, deals)
    shrinkage = z**2 / effective_trials
    middle = (share + shrinkage / 2) / (1 + shrinkage)
    margin = math.sqrt(shrinkage * share * (1 - share) + shrinkage**2 / 4) / (1 + shrinkage)
    low, high = max(middle - margin, 0.0), min(middle + margin, 1.0)
    return Estimate(share, min(low, share), max(high, share))


def estimate_mean(values: Floats) -> Estimate:
    """Estimate the mean of one value per deal. It needs at least two deals.

    The sum of squares is padded by 1, so that equal values still give an interval.
    """
    squares = float(np.square(values - values.mean()).sum()) + 1
    variance = pooled_variance(squares / len(values) ** 2, 0, len(values))
    return Estimate.around(float(values.mean()), math.sqrt(variance))


def estimate_to_json(key: str, estimate: Estimate | None) -> dict[str, float | None]:
    """Return the JSON keys `key`, `key_low` and `key_high`, with null for no finite number."""
    numbers = (estimate.value, estimate.low, estimate.high) if estimate else (math.nan,) * 3
    return {
        name: number if math.isfinite(number) else None
        for name, number in zip((key, f"{key}_low", f"{key}_high"), numbers, strict=True)
    }


def figures_to_json(figures: Any) -> Any:
    """Convert nested dataclasses, dicts and tuples to JSON data, using `estimate_to_json`."""
    if isinstance(figures, tuple):
        return [figures_to_json(item) for item in figures]
    intervals = set()
    if is_dataclass(figures):
        intervals = {field.name for field in fields(figures) if field.type == Estimate | None}
        figures = vars(figures)
    if not isinstance(figures, dict):
        return figures
    converted: dict[str, Any] = {}
    for key, value in figures.items():
        if isinstance(value, Estimate) or key in intervals:
            converted |= estimate_to_json(key, value)
        else:
            converted[key] = figures_to_json(value)
    return converted

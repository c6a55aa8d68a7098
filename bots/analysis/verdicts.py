"""The verdicts on a move, and the evidence that each one needs."""

import math
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Verdict = Literal["best", "good", "inaccuracy", "mistake", "blunder", "forced", "unclear"]

# The smallest loss that earns each verdict. Accuracy depends on these too, and cached reviews hold
# verdicts: after a change, raise `_REVISION` in method.py.
BANDS: dict[Verdict, float] = {"blunder": 0.15, "mistake": 0.09, "inaccuracy": 0.05}
MARKS: dict[Verdict, str] = {"blunder": "??", "mistake": "?", "inaccuracy": "?!"}
NEGLIGIBLE = 0.0005  # a smaller loss would be shown as 0.0%
SOUND_LOSS = 0.02  # a move that loses less counts as costing nothing
SUSPECT_LOSS = 0.03  # a move that seems to lose this much is checked further

_LEAST_WITNESSED = 0.025  # an error must lose this much by the search and by the rollouts alike
_ROLLOUTS_WEIGHT = 0.6  # more than half, as no length of search removes the network's own errors

Figure = TypeVar("Figure", float, NDArray[np.float64])


class Evidence(NamedTuple):
    """Two independent measurements of a move's loss."""

    by_search: float
    by_rollouts: float
    sampling_error: float  # the standard error of `by_rollouts`

    @property
    def loss(self) -> float:
        return blend(self.by_search, self.by_rollouts)

    @property
    def error(self) -> float:
        """The standard error of `loss`. It grows when the two measurements disagree."""
        return math.hypot(self.sampling_error, self.by_search - self.by_rollouts) / 2

    @property
    def verdict(self) -> Verdict:
        band = band_of(self.loss)
        is_witnessed = min(self.by_search, self.by_rollouts) >= _LEAST_WITNESSED
        return band if band not in BANDS or is_witnessed else "unclear"

    @property
    def is_clear(self) -> bool:
        """Whether more effort would hardly make the move sound, an inaccuracy or a mistake."""
        limits = BANDS["inaccuracy"], BANDS["mistake"]
        return self.verdict != "unclear" and all(abs(self.loss - at) > self.error for at in limits)


def blend(by_search: Figure, by_rollouts: Figure) -> Figure:
    return (1 - _ROLLOUTS_WEIGHT) * by_search + _ROLLOUTS_WEIGHT * by_rollouts


def band_of(loss: float) -> Verdict:
    """The verdict on a loss that is certain."""
    if loss < NEGLIGIBLE:
        return "best"
    return next((verdict for verdict, least in BANDS.items() if loss >= least), "good")

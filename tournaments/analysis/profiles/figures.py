"""One line of a profile: a figure for the player beside the same figure for the field."""

import math
from dataclasses import dataclass
from typing import Any

from tournaments.analysis.profiles.counts import Sides
from tournaments.analysis.profiles.estimates import Ratio
from tournaments.stats.intervals import Estimate, estimate_to_json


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

    def to_json(self) -> dict[str, Any]:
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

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

    def own(self, risk: float = 0.05) -> Estimate | None:
        return self._estimate(self.sides.own, risk)

    def field(self, risk: float = 0.05) -> Estimate | None:
        """Of everybody else's seats; None if they had no such occasion, or there are none."""
        return self._estimate(self.sides.field, risk)

    @property
    def direction(self) -> str:
        """An arrow if the two 95% intervals do not meet."""
        own, field = self.own(), self.field()
        if own is None or field is None:
            return ""
        return "▲" if own.low > field.high else "▼" if own.high < field.low else ""

    def show(self, number: float) -> str:
        if self.is_share:
            return f"{number:.0%}"
        return f"{number:z,.0f}" if abs(number) >= 100 else f"{number:z.2f}"

    def describe(self, estimate: Estimate | None) -> str:
        """A value with its interval."""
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

    def _estimate(self, ratio: Ratio, risk: float) -> Estimate | None:
        found = ratio.share(risk) if self.is_share else ratio.mean(risk)
        if found and self.key != "luck" and math.isfinite(found.low):  # the rest are counts
            return Estimate(found.value, min(max(found.low, self._least), found.value), found.high)
        return found

    @property
    def _least(self) -> float:
        return 1.0 if self.key in ("first_potion", "turns_per_potion") else 0.0

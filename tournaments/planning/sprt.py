"""The settings of a sequential test. `stats/sprt.py` carries it out."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

from potion_ai.errors import InputError, quote, unknown
from potion_ai.support.typed_input import normalize_input

MODELS = ("normalized", "logistic")
MAX_ELO = 200


@dataclass(frozen=True)
class Sprt:
    """A test of H0, that the candidate gains `elo0`, against H1, that it gains `elo1`.

    `alpha` is the chance of accepting H1 when H0 holds, and `beta` that of the opposite error.
    """

    elo0: float = 0.0
    elo1: float = 10.0
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "normalized"

    def __post_init__(self) -> None:
        for key in ("elo0", "elo1"):
            self._convert_to_number(key, -MAX_ELO, MAX_ELO)
        for key in ("alpha", "beta"):
            self._convert_to_number(key, 0.000001, 0.4)
        if self.elo0 >= self.elo1:
            raise InputError(f"SPRT: elo0 ({self.elo0:g}) must be below elo1 ({self.elo1:g})")
        model = str(self.model).strip().lower().replace("normalised", "normalized")
        if model not in MODELS:
            raise InputError(f"SPRT: {unknown('model', model, MODELS)}")
        object.__setattr__(self, "model", model)

    @classmethod
    def parse(cls, text: str) -> "Sprt":
        """Read `0,10`, `0,10,model=logistic` or `elo0=0,elo1=10,alpha=0.01`."""
        keys = [field.name for field in dataclasses.fields(cls)]
        values: dict[str, Any] = {}
        parts = normalize_input(text).split(",", len(keys))
        if len(parts) > len(keys) or (len(parts) == 1 and "=" not in text):
            raise InputError(f"SPRT: {quote(text)} should look like 0,10 or 0,10,model=logistic")
        for positional_key, part in zip(keys, parts, strict=False):
            key, is_named, value = part.rpartition("=")
            key = key.strip().lower() if is_named else positional_key
            if not is_named and value.strip().lower() in MODELS:
                key = "model"
            if key not in keys:
                raise InputError(f"SPRT: {unknown('setting', key, keys)}")
            if key in values:
                raise InputError(f"SPRT: {key} is given twice")
            values[key] = value
        return cls(**values)

    @property
    def bounds(self) -> tuple[float, float]:
        """Wald's bounds: an LLR below the first accepts H0, and one above the second H1."""
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def _convert_to_number(self, key: str, low: float, high: float) -> None:
        given = getattr(self, key)
        try:
            value = math.nan if isinstance(given, bool) else float(given)
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not low <= value <= high:
            raise InputError(
                f"SPRT: {key} must be a number from {low:g} to {high:g}, not {quote(given)}"
            )
        object.__setattr__(self, key, value)

"""The tags of a game that was played in the app. docs/reference/formats.md describes them."""

import contextlib
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple


class AppTags(NamedTuple):
    date: str
    specs: Sequence[str]  # by seat
    people: Sequence[int]  # the seats that people played
    seed: int | None
    aids: Sequence[str]
    folder: str  # the folder that the specs of external bots are relative to, if there are any

    @classmethod
    def read(cls, tags: Mapping[str, Any]) -> "AppTags":
        """Read the tags. Any program may have written them, so a missing or invalid one is empty.

        This does not use pydantic, because the app's first screen calls it.
        """
        seed, aids = None, tags.get("aids") or []
        with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
            seed = int(tags["seed"])
        return cls(
            str(tags.get("date", "")),
            list(map(str, _items(tags.get("specs")))),
            [seat for seat in _items(tags.get("people")) if isinstance(seat, int)],
            seed,
            list(map(str, _items(aids) or [aids])) if aids else [],  # an invalid aid still counts
            str(tags.get("folder", "")),
        )

    def stored(self) -> dict[str, Any]:
        is_long = self.seed is not None and self.seed.bit_length() >= 64
        return {
            "date": self.date,
            "specs": list(self.specs),
            "people": list(self.people),
            "seed": str(self.seed) if is_long else self.seed,
            "aids": sorted(self.aids),
        } | ({"folder": self.folder} if self.folder else {})


def local_date(date: str) -> str:
    """A `date` tag in ISO form and this machine's time zone. Any other text is left as it is."""
    try:
        return datetime.fromisoformat(date).astimezone().isoformat(timespec="seconds")
    except (ValueError, OverflowError, OSError):
        return date


def _items(tag: object) -> list[object]:
    return tag if isinstance(tag, list) else []

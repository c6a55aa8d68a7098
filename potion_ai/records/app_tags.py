"""The tags of a game that was played in the app. docs/reference/formats.md describes them."""

import contextlib
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

# In `specs`: a person at this screen, and one who plays by message.
PERSON, FRIEND = "person", "friend"


class AppTags(NamedTuple):
    date: str
    specs: Sequence[str]  # by seat
    people: Sequence[int]  # the seats that people played
    seed: int | None
    aids: Sequence[str]
    folder: str  # the folder that the specs of external bots are relative to, if there are any
    match: Sequence[str] | None = None  # the ids of the match's earlier games; None for one game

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
            list(map(str, tags["match"])) if isinstance(tags.get("match"), list) else None,
        )

    @property
    def is_by_message(self) -> bool:
        return FRIEND in self.specs

    @property
    def has_next_game(self) -> bool:
        """Whether the game belongs to a match, and is not its last."""
        return self.match is not None and len(self.match) + 1 < len(self.specs)

    def stored(self) -> dict[str, Any]:
        is_long = self.seed is not None and self.seed.bit_length() >= 64
        tags: dict[str, Any] = {
            "date": self.date,
            "specs": list(self.specs),
            "people": list(self.people),
            "seed": str(self.seed) if is_long else self.seed,
            "aids": sorted(self.aids),
        }
        if self.is_by_message:
            del tags["seed"]
        tags |= {} if self.match is None else {"match": list(self.match)}
        return tags | ({"folder": self.folder} if self.folder else {})


def local_date(date: str) -> str:
    """A `date` tag in ISO form and this machine's time zone. Any other text is left as it is."""
    try:
        return datetime.fromisoformat(date).astimezone().isoformat(timespec="seconds")
    except (ValueError, OverflowError, OSError):
        return date


def _items(tag: object) -> list[object]:
    return tag if isinstance(tag, list) else []

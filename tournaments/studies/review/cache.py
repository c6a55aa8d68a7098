"""Results kept for a second look. Losing one, or failing to keep it, only costs time."""

import contextlib
import hashlib
from pathlib import Path
from typing import Any

import msgpack

from potion_ai.files.folders import cache_folder
from potion_ai.files.replacing import caching
from potion_ai.records import frames
from potion_ai.records.rows import Rows

# Part of every key. Raise it when a grade, a reason, a count or their stored form changes.
_REVISION = 2
_KEPT_PER_SHELF = 64  # on each of 256 shelves
_NOT_OF_THE_GAME = ("has_notes", "file", "offset")


def recall(*key: object) -> Any:
    """What was kept under this key, or None."""
    with contextlib.suppress(OSError), _place_of(key).open("rb") as file:
        if payload := frames.frame_at(file, 0):
            return msgpack.unpackb(payload)
    return None


def keep(result: object, *key: object) -> None:
    """Keep plain data under a key. The oldest results make room."""
    payload = msgpack.packb(result, unicode_errors="replace")
    if len(payload) > frames.MAX_PAYLOAD:
        return
    with contextlib.suppress(OSError), caching(_place_of(key), _KEPT_PER_SHELF) as file:
        file.write(frames.frame(payload))


def fingerprint(rows: Rows) -> str:
    """Stands for these games in a key. A note on a game leaves it as it is."""
    digest = hashlib.blake2b(digest_size=16)
    for field in rows.dtype.names or ():
        if field not in _NOT_OF_THE_GAME:
            digest.update(rows[field].tobytes())
    return digest.hexdigest()


def _place_of(key: tuple[object, ...]) -> Path:
    name = hashlib.blake2b(ascii((_REVISION, *key)).encode(), digest_size=16).hexdigest()
    return cache_folder() / "analysis" / name[:2] / name[2:]

"""Reviews and counts in the disk cache, as plain data."""

import hashlib
from typing import Any

import msgpack

from potion_ai.records.rows import Rows
from potion_ai.support.cache import Cache

# Part of every key. Raise it when a grade, a reason, a count or their stored form changes.
_REVISION = 4
_REVIEWS = Cache("reviews", max_entries=16_384)
_NOT_OF_THE_GAME = ("has_notes", "file", "offset")


def load(*key: object) -> Any:
    """What was stored under this key, or None."""
    data = _REVIEWS.load((_REVISION, *key))
    return None if data is None else msgpack.unpackb(data)


def store(result: object, *key: object) -> None:
    _REVIEWS.store((_REVISION, *key), msgpack.packb(result, unicode_errors="replace"))


def fingerprint(rows: Rows) -> str:
    """Stands for these games in a key. A note on a game leaves it as it is."""
    digest = hashlib.blake2b(digest_size=16)
    for field in rows.dtype.names or ():
        if field not in _NOT_OF_THE_GAME:
            digest.update(rows[field].tobytes())
    return digest.hexdigest()

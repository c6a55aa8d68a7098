"""The stored contents of large files. Losing them, or failing to write them, only costs time."""

import contextlib
import hashlib
import os
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

import msgpack
import numpy as np

from potion_ai.files.folders import cache_folder
from potion_ai.files.replacing import caching
from potion_ai.records import frames
from potion_ai.records.contents import Contents
from potion_ai.records.rows import ROW

# A scan of fewer bytes than this is as quick as the cache.
WORTH_STORING = 2 << 20

_VERSION = 2
_KEPT_FILES = 24


def load_contents(path: Path, file: BinaryIO) -> Contents:
    """The stored contents, if the bytes that they cover are unchanged; otherwise empty ones."""
    with contextlib.suppress(OSError), _place_of(path).open("rb") as stored:
        if payload := frames.frame_at(stored, 0):
            covered, rows_checksum, fields = msgpack.unpackb(payload, strict_map_key=False)
            if covered == _checksum(file, fields["end"]):
                rows = np.fromfile(stored, np.uint8)
                if crc32(rows.data) == rows_checksum:
                    return Contents(**fields, rows=rows.view(ROW))
    return Contents()


def store_contents(path: Path, file: BinaryIO, contents: Contents) -> None:
    fields = dict(vars(contents))
    rows = fields.pop("rows").view(np.uint8)
    payload = msgpack.packb([_checksum(file, contents.end), crc32(rows), fields])
    if len(payload) > frames.MAX_PAYLOAD:
        return
    with contextlib.suppress(OSError), caching(_place_of(path), _KEPT_FILES) as stored:
        stored.write(frames.frame(payload))
        stored.write(rows)


def _place_of(path: Path) -> Path:
    name = hashlib.blake2b(os.fsencode(path.resolve()), digest_size=12).hexdigest()
    return cache_folder() / "indexes" / f"{name}-{_VERSION}.index"


def _checksum(file: BinaryIO, size: int) -> int:
    file.seek(0)
    checksum = 0
    while size and (chunk := file.read(min(size, 1 << 18))):
        checksum, size = crc32(chunk, checksum), size - len(chunk)
    return checksum

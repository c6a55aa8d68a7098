"""The disk cache. Any failure is treated as a cache miss, so it only costs time.

An entry is a file in its section's folder, named by a hash of its key. The file holds a CRC-32 of
that name and the data, followed by the data. Processes can share a section without a lock.
"""

import contextlib
import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from potion_ai.support.files.folders import cache_folder
from potion_ai.support.files.replacing import replacing

Key = tuple[object, ...]  # of values whose `repr` is the same in every process
Data = bytes | bytearray | memoryview

_CHECKSUM_SIZE = 4
_FOLDER_ENTRIES = 256  # each store lists a folder, so a larger section is split into several


@dataclass(frozen=True)
class Cache:
    """A named section of the cache folder. Over either limit, it evicts the least recently used.

    A key must include everything that its data depends on, also the version of the data's layout.
    """

    name: str
    max_entries: int
    max_bytes: int = 1 << 30

    def load(self, key: Key) -> bytearray | None:
        """The data stored under `key`, or None if it is missing or damaged."""
        path = self._path(key)
        try:
            with path.open("rb") as file:
                size = os.fstat(file.fileno()).st_size
                if not _CHECKSUM_SIZE <= size <= self._folder_bytes:
                    return None
                checksum, data = file.read(_CHECKSUM_SIZE), bytearray(size - _CHECKSUM_SIZE)
                file.readinto(data)
        except OSError:
            return None
        if checksum != _checksum(path, [data]):
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return data

    def store(self, key: Key, *parts: Data) -> bool:
        """Store the concatenated parts. Return False if they are too large or the write fails."""
        path = self._path(key)
        if _CHECKSUM_SIZE + sum(memoryview(part).nbytes for part in parts) > self._folder_bytes:
            return False
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.writelines([_checksum(path, parts), *parts])
        except OSError:
            return False
        with contextlib.suppress(OSError):
            self._evict(path)
        return True

    @property
    def _folders(self) -> int:
        return -(-self.max_entries // _FOLDER_ENTRIES)

    @property
    def _folder_bytes(self) -> int:
        return self.max_bytes // self._folders

    def _path(self, key: Key) -> Path:
        name = hashlib.blake2b(ascii(key).encode(), digest_size=16).hexdigest()
        folder = cache_folder() / self.name
        if self._folders > 1:
            folder /= f"{int(name, 16) % self._folders:02x}"
        return folder / name

    def _evict(self, newest: Path) -> None:
        """Evict old files from the folder of `newest`, including drafts left by killed writers."""
        others = []
        for path in newest.parent.iterdir():
            with contextlib.suppress(OSError):  # another process evicted it first
                if path != newest and path.is_file():
                    status = path.stat()
                    others.append((status.st_mtime_ns, status.st_size, path))
        total = newest.stat().st_size
        for count, (_, size, path) in enumerate(sorted(others, reverse=True), 2):
            total += size
            if count > self.max_entries // self._folders or total > self._folder_bytes:
                with contextlib.suppress(OSError):  # Windows refuses while it is being read
                    path.unlink()


def _checksum(path: Path, parts: Iterable[Data]) -> bytes:
    checksum = crc32(path.name.encode())
    for part in parts:
        checksum = crc32(part, checksum)
    return checksum.to_bytes(_CHECKSUM_SIZE, "little")

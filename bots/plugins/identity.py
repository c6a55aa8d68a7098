"""What a loaded bot's code and data files are, as digests."""

import functools
import hashlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from potion_ai.records.entrants import ABSENT, Data

Stamp = tuple[int, int, int]  # a file's size, and the times at which it was written and changed


class Identity(NamedTuple):
    version: str  # of its code
    folder: Path = Path()
    files: dict[str, str] = {}  # noqa: RUF012 (the digests of its code, by name from `folder`)
    data: Data = {}  # noqa: RUF012 (what it has read and written while it loaded)

    def edited_files(self) -> list[str]:
        return differing(self.files, digests(self.folder, self.files))

    def change_to(self, other: "Identity") -> str:
        """How the code differs, in words; empty if it does not."""
        if self.version == other.version:
            return ""
        if names := differing(self.files, other.files):
            return f"{', '.join(names)} is not as it was"
        return f"its version was {self.version} and is now {other.version}"


def differing(before: dict[str, str], after: dict[str, str]) -> list[str]:
    return [name for name in before | after if before.get(name) != after.get(name)]


def digests(folder: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: file_digest(folder / name).hex()[:12] for name in names}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def file_digest(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return b"unreadable"


def data_digest(path: Path) -> str:
    """The digest of a data file, or `ABSENT`. A large file is read again only if it has changed."""
    stamp = file_stamp(path)
    return _digest_at(path, stamp) if stamp else ABSENT


def file_stamp(path: str | Path) -> Stamp | None:
    """None unless an ordinary file is there."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@functools.lru_cache(maxsize=4096)
def _digest_at(path: Path, stamp: Stamp) -> str:
    return file_digest(path).hex()[:12]

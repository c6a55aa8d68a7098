"""Short hashes of files, and stamps that show whether a file has changed."""

import hashlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path

Stamp = tuple[int, int, int]  # a file's size, and the times at which it was written and changed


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


def file_stamp(path: str | Path) -> Stamp | None:
    """None unless an ordinary file is there."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns

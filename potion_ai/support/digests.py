"""Short hashes of files, and stamps that show whether a file has changed."""

import hashlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path

Stamp = tuple[int, int, int]  # a file's size, modification time and status change time

_MOST_FILES = 1000  # in a folder of data


def digests(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """A short hash of each named file in a folder."""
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
    """The file's stamp, or None if the path is not a regular file."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def data_stamp(path: Path) -> Stamp | None:
    """Changes when a data file does, or any file of a folder. None if there is no such data."""
    stamps = [stamp for file in data_files_at(path) if (stamp := file_stamp(file))]
    if not stamps:
        return None
    sizes, written, changed = zip(*stamps, strict=True)
    return sum(sizes), max(written), sum(changed)


def data_files_at(path: Path) -> list[Path]:
    """The file itself, or a folder's files. A very large folder or the current one is no data."""
    if not os.path.isdir(path):  # noqa: PTH112 (Path's raises for a name that is too long)
        return [path]
    files: list[Path] = []
    for folder, inner, names in () if Path.cwd().is_relative_to(path.resolve()) else os.walk(path):
        inner[:] = [name for name in inner if not name.startswith((".", "__pycache__"))]
        files += [
            file for name in names if name[0] != "." and file_stamp(file := Path(folder, name))
        ]
        if len(files) > _MOST_FILES:
            return []
    return files

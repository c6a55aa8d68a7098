"""What a loaded bot's code and data files are, as digests."""

import functools
from pathlib import Path
from typing import NamedTuple

from potion_ai.records.entrants import ABSENT, Data
from potion_ai.support.digests import (
    Stamp,
    data_files_at,
    data_stamp,
    digest,
    digests,
    file_digest,
)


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


def data_digest(path: Path) -> str:
    """The digest of a data file or folder, or `ABSENT`. It is read again only if it has changed."""
    stamp = data_stamp(path)
    return _digest_at(path, stamp) if stamp else ABSENT


@functools.lru_cache(maxsize=4096)
def _digest_at(path: Path, stamp: Stamp) -> str:
    if not path.is_dir():
        return file_digest(path).hex()[:12]
    names = (file.relative_to(path).as_posix() for file in data_files_at(path))
    return digest(repr(digests(path, sorted(names))).encode(errors="replace"))

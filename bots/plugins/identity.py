"""What tells one version of a bot from another."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Identity(NamedTuple):
    version: str
    folder: Path = Path()
    files: dict[str, str] = {}  # noqa: RUF012 (what the version covers: digests by name, from `folder`)
    former: str = ""  # the version as release 3d94091 made it, which covered other files

    def edited_files(self) -> list[str]:
        return differing(self.files, digests(self.folder, self.files))

    def change_to(self, other: "Identity") -> str:
        """In words; empty if there is none."""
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

"""Which files and folders hold records."""

import contextlib
import os
import re
from pathlib import Path

from potion_ai.errors import InputError
from potion_ai.records.frames import MARKER

SUFFIX = ".potion"
PLAN = "tournament.json"


def record_files(folder: Path) -> list[Path]:
    """A folder's record files by name, without hidden ones, such as the `._` twins of macOS."""
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {str(error.strerror).lower()}") from None
    return [path for path in entries if path.suffix.lower() == SUFFIX and path.name[0] != "."]


def files_in_tree(folder: Path, depth: int = 4) -> list[Path]:
    """Its own record files; then, unless it is one itself, those of the results folders below it.

    Folders come in the order of their names, with `week2` before `week10`.
    """
    files = record_files(folder)
    if depth and not is_results_folder(folder):
        inner = [path for path in folder.iterdir() if path.name[0] != "." and os.path.isdir(path)]  # noqa: PTH112
        for path in sorted(inner, key=_naturally):
            with contextlib.suppress(InputError, OSError):
                below = files_in_tree(path, depth - 1)
                files += [file for file in below if is_results_folder(file.parent)]
    return files


def _naturally(path: Path) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), path.name.lower())


def has_records(folder: Path) -> bool:
    with contextlib.suppress(InputError):
        return bool(record_files(folder))
    return False


def is_results_folder(folder: Path) -> bool:
    """Whether a tournament has made the folder its own, with or without games so far."""
    return (folder / PLAN).exists()


def is_record_file(path: Path) -> bool:
    """Whether a file holds records, whatever its name, and even if its start is damaged."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return MARKER in file.read(1 << 16)

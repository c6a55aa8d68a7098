"""Which files and folders hold records."""

import contextlib
import os
import re
from collections import deque
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from potion_ai.errors import InputError
from potion_ai.records.frames import MARKER

SUFFIX = ".potion"
GAMES = "games.potion"
PLAN = "tournament.json"
MAX_PLAN_BYTES = 64 << 20


def record_files(folder: Path) -> list[Path]:
    """A folder's record files by name, without hidden ones, such as the `._` twins of macOS."""
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {str(error.strerror).lower()}") from None
    return [path for path in entries if path.suffix.lower() == SUFFIX and path.name[0] != "."]


def files_in_tree(folder: Path, on_skip: Callable[[str], object] = lambda _: None) -> list[Path]:
    """The record files of a folder and of every folder below it.

    Folders come in the order of their names, with `week2` before `week10`. A link is followed
    unless it leads to a folder that is listed anyway. `on_skip` hears of each folder left out.
    """
    files, root = record_files(folder), folder.resolve()
    seen, waiting = {root, *root.parents}, deque(_folders_in(folder))
    while waiting:
        path = waiting.popleft()
        if (real := path.resolve()) in seen:
            continue
        try:
            if path.name.startswith("."):
                if any(path.rglob(f"[!.]*{SUFFIX}")):
                    on_skip(f"{path}: its games are left out, because the folder is hidden")
                continue
            seen.add(real)
            files += record_files(path)
            for inner in _folders_in(path):  # links come last, so that a folder keeps its own name
                waiting.append(inner) if inner.is_symlink() else waiting.appendleft(inner)
        except InputError as error:
            on_skip(str(error))
    return sorted(files, key=lambda file: (list(map(_naturally, file.parent.parts)), file))


def _folders_in(folder: Path) -> list[Path]:
    """Links come last."""
    folders = [path for path in folder.iterdir() if os.path.isdir(path)]  # noqa: PTH112
    return sorted(folders, key=lambda path: (path.is_symlink(), path))


def _naturally(name: str) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name.lower())


def own_file_name(game_id: str) -> str:
    """The name of the file of a person's new game. Such names sort by date."""
    return f"{datetime.now():%Y-%m-%d-%H%M%S}-{game_id[:6]}{SUFFIX}"


def has_records(folder: Path) -> bool:
    with contextlib.suppress(InputError):
        return bool(record_files(folder))
    return False


def is_results_folder(folder: Path) -> bool:
    """Whether the folder has a tournament's plan, with or without games so far."""
    return (folder / PLAN).exists()


def is_record_file(path: Path) -> bool:
    """Whether a file holds records, whatever its name, and even if its start is damaged."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return MARKER in file.read(1 << 16)

"""Writing the output files that a user names. Only this module decides whether one is replaced.

A file is replaced if it is our own earlier output of the same kind and holds nothing that cannot be
made again, or if the user gives `--force`. Each kind of output has an `Objection` function that
checks this.
"""

import contextlib
import hashlib
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from potion_ai.errors import InputError
from potion_ai.support.files.replacing import remove_abandoned_drafts, replacing

# Says why an existing file must not be replaced. It returns "" if nothing would be lost.
Objection = Callable[[Path], str]

EDITED = "it was edited after it was written"

_RECORDS_SUFFIX = ".potion"
_HEAD = 1000  # bytes at the start of a file, within which its checksum must be
_BLANK = "0" * 16


@dataclass(frozen=True)
class Checksum:
    """Marks a text file as our output of one kind, and shows whether it was edited since."""

    kind: str
    # Recognizes this kind of output from earlier releases, which wrote no checksum.
    is_unmarked_output: Callable[[str], object] = lambda text: False

    @property
    def blank(self) -> str:
        """The placeholder for `fill_in`. Put it near the start, before any user text."""
        return f"Potion AI {self.kind}, checksum {_BLANK}"

    def fill_in(self, text: str) -> str:
        digest = hashlib.sha256(text.encode()).hexdigest()[: len(_BLANK)]
        return text.replace(self.blank, self.blank.removesuffix(_BLANK) + digest, 1)

    def objection(self, path: Path) -> str:
        with path.open(encoding="utf-8", errors="replace") as file:  # Git may change line ends
            text = file.read(_HEAD)
            mark = re.search(re.escape(self.blank.removesuffix(_BLANK)) + "[0-9a-f]{16}", text)
            text += file.read(-1 if mark else 32 << 20)
        if not mark:
            return "" if self.is_unmarked_output(text) else foreign(self.kind)
        return "" if self.fill_in(text.replace(mark[0], self.blank, 1)) == text else EDITED


def foreign(kind: str) -> str:
    """The objection to a file that is not recognized as our output."""
    return f"it is not an unedited {kind} from Potion AI"


def check_output(path: Path, objection: Objection, force: bool = False) -> None:
    """Refuse a file that cannot or must not be written. Call this before long work, too."""
    real = Path(os.path.realpath(path))
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file")
    if _RECORDS_SUFFIX in (path.suffix.lower(), real.suffix.lower()):
        raise InputError(f"{path}: a {_RECORDS_SUFFIX} file holds the games: name another file")
    if path.exists() and not path.is_file():  # a pipe or a device
        return
    folder = next(parent for parent in real.parents if parent.exists())
    if not folder.is_dir():
        raise InputError(f"{path}: {folder} is a file, not a folder")
    if not os.access(folder, os.W_OK):
        raise InputError(f"{path}: there is no permission to write in the folder {folder}")
    if not force and path.exists() and path.stat().st_size and (reason := objection(path)):
        raise InputError(f"{path} is not replaced: {reason}. Write elsewhere, or give --force")


def check_outputs(*outputs: tuple[Path | None, Objection], force: bool) -> None:
    """Check all the outputs of one command, which must be different files."""
    seen = set()
    for path, objection in outputs:
        if path:
            check_output(path, objection, force)
            if os.path.realpath(path) in seen:
                raise InputError(f"{path} is named for two outputs: give each its own file")
            seen.add(os.path.realpath(path))


@contextlib.contextmanager
def open_output(path: Path, objection: Objection, force: bool = False) -> Iterator[BinaryIO]:
    """Yield a temporary file that replaces `path` if the block raises no exception."""
    check_output(path, objection, force)
    folder = Path(os.path.realpath(path)).parent
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
    remove_abandoned_drafts(folder)
    with _exit_cleanly_on_sigterm(), replacing(path) as file:
        yield file


def write_output(path: Path, text: str, objection: Objection, force: bool = False) -> Path:
    with open_output(path, objection, force) as file:
        file.write(text.encode())
    return path


@contextlib.contextmanager
def _exit_cleanly_on_sigterm() -> Iterator[None]:
    """Turn SIGTERM into `SystemExit`, so that the temporary file is deleted."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)

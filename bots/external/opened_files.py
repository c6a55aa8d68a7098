"""Inside a Python bot's process: notices the files that the bot opens, by Python's audit events.

It only takes note of each file. The host computes the digests later, off the bot's clock.
"""

import contextlib
import functools
import json
import os
import sys
from collections.abc import Callable, Mapping
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from bots.external.classes import is_library_file
from bots.specs.sources import BUILT_IN_EVENT
from potion_ai.records.places import PLAN, SUFFIX
from potion_ai.support.digests import Stamp, file_stamp
from potion_ai.support.files.folders import cache_folder

Access = Literal[
    "read", "update", "write"
]  # `update` opens a file for both, and may change nothing

_REPLACES = os.O_WRONLY | os.O_TRUNC | os.O_APPEND
_SYSTEM_FOLDERS = Path("/proc"), Path("/sys"), Path("/dev")


class Opened(NamedTuple):
    """A file that the bot has opened. Data that is no file has a `value` in place of a `path`."""

    key: str  # as in `entrants.Data`
    access: Access = "read"
    path: str = ""
    stamp: Stamp | None = None  # when it was opened
    value: str = ""

    def line(self) -> bytes:
        return f"# opened {json.dumps(self)}\n".encode()

    @classmethod
    def parse(cls, text: str) -> "Opened | None":
        with contextlib.suppress(ValueError, TypeError, RecursionError):
            key, access, path, stamp, value = json.loads(text)
            return cls(str(key), access, str(path), stamp and tuple(stamp), str(value))
        return None


def watch_files(
    places: Mapping[str, Path], own_file: Path | None, tell: Callable[[Opened], object]
) -> None:
    """From now on, tell of each file opened in or below one of `places`, which are by key."""
    left_out = cache_folder().resolve(), *_SYSTEM_FOLDERS
    roots = [(key, root) for key, path in places.items() for root in {path, path.resolve()}]

    @functools.lru_cache(maxsize=1 << 14)
    def note(name: str, access: Access) -> None:
        path = Path(name)
        if path.parent.name == "__pycache__":
            if path.suffix != ".pyc" or access != "read":
                return
            path = Path(source_from_cache(path))
        spellings = path, path.resolve()
        if own_file in spellings or path.name == PLAN or path.suffix == SUFFIX or path.is_dir():
            return
        for key, root in roots:
            for file in (each for each in spellings if each.is_relative_to(root)):
                if not (is_library_file(file, root) or any(map(file.is_relative_to, left_out))):
                    whole_key = "/".join([key, *file.relative_to(root).parts])
                    tell(Opened(whole_key, access, str(file), file_stamp(file)))
                return

    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _ACCESSES:
            with contextlib.suppress(Exception):  # an error here would become the bot's
                for name, access in _ACCESSES[event](*arguments):
                    note(os.path.abspath(os.fsdecode(name)), access)  # noqa: PTH100
        elif event == BUILT_IN_EVENT:
            note_built_in(*arguments)

    @functools.cache
    def note_built_in(kind: str) -> None:
        tell(Opened(f"built-in {kind}"))

    sys.addaudithook(hear)


def _open(name: Any, mode: object, flags: int) -> list[tuple[Any, Access]]:
    return [(name, "write" if flags & _REPLACES else "update" if flags & os.O_RDWR else "read")]


_ACCESSES: dict[str, Callable[..., list[tuple[Any, Access]]]] = {
    "open": _open,
    "os.rename": lambda source, target, *_: [(source, "write"), (target, "write")],
    "os.remove": lambda name, *_: [(name, "write")],
    "sqlite3.connect": lambda name: [(str(name).removeprefix("file:").split("?")[0], "update")],
    "ctypes.dlopen": lambda name: [(name, "read")],
}

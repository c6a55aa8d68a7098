"""Tracks the data files that an external bot reads and writes, between its games."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from bots.external.identity import data_digest
from bots.external.opened_files import Opened
from bots.specs.kinds import KINDS
from bots.specs.sources import ExternalSource, Program
from potion_ai.records.entrants import Data
from potion_ai.support.digests import Stamp, data_stamp, file_stamp

# We cannot see which files an exec: bot opens. If a file changes while the bot loads or plays its
# first games, we assume that the bot writes it.
_FIRST_GAMES = 2
_MOST_ABSENT = 100  # missing files that are tracked; a bot may try one for every position
_COMPARED_BYTES = 1 << 16
_CHANGED = "changed"  # in place of the digest of a file that was replaced after the bot had read it


@dataclass
class _File:
    path: Path
    stamp: Stamp | None
    may_be_written: bool = False  # the bot has opened it for reading and writing
    start: bytes | None = None  # its first bytes; None once the bot is seen to open it


class DataFiles:
    """Make one before the bot loads, and call `update` after it has loaded and after each game."""

    def __init__(self, source: ExternalSource) -> None:
        self._data: Data = {}
        self._files = {
            key: _File(path, data_stamp(path), start=_first_bytes(path))
            for key, path in source.named_paths.items()
        }
        self._room_for_absent = _MOST_ABSENT
        self._early_updates = 1 + _FIRST_GAMES if isinstance(source, Program) else 1

    def update(self, opened: Iterable[Opened]) -> Data:
        """Record the newly opened files. Return each key's digest, or None if the bot writes it."""
        for each in opened:
            self._add(each)
        for key, file in list(self._files.items()):
            stamp = data_stamp(file.path)
            if stamp != file.stamp and self._is_written_by_bot(file, stamp):
                self._mark_written(key)
            elif stamp != file.stamp and key not in self._data:
                self._data[key], file.stamp = _CHANGED, stamp
            elif stamp != file.stamp or key not in self._data:
                self._data[key], file.stamp = data_digest(file.path), stamp
        self._early_updates -= 1
        return dict(self._data)

    def _add(self, opened: Opened) -> None:
        if not opened.path:
            self._data[opened.key] = opened.value or built_in_version(opened.key)
        elif opened.access == "write":
            self._mark_written(opened.key)
            if (folder := opened.key.partition("/")[0]) in self._files:
                self._mark_written(folder)
        elif opened.stamp is None and opened.key not in self._files and self._room_for_absent <= 0:
            return
        elif self._data.get(opened.key, "") is not None:
            self._room_for_absent -= opened.stamp is None
            file = self._files.setdefault(opened.key, _File(Path(opened.path), opened.stamp))
            file.may_be_written |= opened.access == "update"
            file.start = None

    def _mark_written(self, key: str) -> None:
        self._data[key] = None
        self._files.pop(key, None)

    def _is_written_by_bot(self, file: _File, stamp: Stamp | None) -> bool:
        if file.start is None:
            return file.may_be_written
        size_before = file.stamp[0] if file.stamp else 0
        has_grown = stamp is not None and stamp[0] > size_before
        is_whole_lines = len(file.start) == _COMPARED_BYTES or file.start[-1:] in (b"", b"\n")
        is_log = has_grown and is_whole_lines and _first_bytes(file.path).startswith(file.start)
        return is_log or self._early_updates > 0


def built_in_version(key: str) -> str:
    """The version of the built-in bot that a key such as `built-in champion` stands for."""
    kind = KINDS.get(key.removeprefix("built-in "))
    return kind.version({}) if kind else ""


def _first_bytes(path: Path) -> bytes:
    if file_stamp(path):  # reading a pipe would wait
        with contextlib.suppress(OSError), path.open("rb") as file:
            return file.read(_COMPARED_BYTES)
    return b""

"""Telling the files that a program writes, such as its log, from those that it only reads."""

import contextlib
import os
from pathlib import Path

from bots.plugins.sources import Program
from tournaments.planning.plan import Plan


class DataFiles:
    """The files in programs' commands. One that changes during a run is taken to be written."""

    def __init__(self, plan: Plan) -> None:
        self._paths = {
            (bot.name, word): bot.source.folder / word
            for bot in plan.bots
            if isinstance(bot.source, Program)
            for word in bot.source.command[1:]
            if word not in bot.source.code_files
        }
        self._stamps = {key: _stamp(path) for key, path in self._paths.items()}
        self._starts = {
            key: _start(self._paths[key], stamp[0]) for key, stamp in self._stamps.items() if stamp
        }
        self.rewritten: set[tuple[str, str]] = set()  # and not only added to, as a log is

    def newly_written(self) -> list[tuple[str, str]]:
        """Each as its bot's name and its own, and each only once."""
        written = [key for key, path in self._paths.items() if _stamp(path) != self._stamps[key]]
        for key in written:
            before, now = self._stamps[key], _stamp(self._paths[key])
            if before and not (
                now
                and now[0] > before[0]
                and self._starts[key] == _start(self._paths[key], before[0])
            ):
                self.rewritten.add(key)
            del self._paths[key]
        return written


def _stamp(path: Path) -> tuple[int, int] | None:
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises for a name that is too long)
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _start(path: Path, size: int) -> bytes:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(min(size, 1 << 16))
    return b""

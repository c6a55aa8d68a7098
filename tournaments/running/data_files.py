"""Telling the files that a program writes, such as its log, from those that it only reads."""

import os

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

    def newly_written(self) -> list[tuple[str, str]]:
        """Each as its bot's name and its own, and each only once."""
        written = [key for key, path in self._paths.items() if _stamp(path) != self._stamps[key]]
        for key in written:
            del self._paths[key]
        return written


def _stamp(path: os.PathLike[str]) -> tuple[int, int] | None:
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises for a name that is too long)
        return None
    status = os.stat(path)  # noqa: PTH116
    return status.st_size, status.st_mtime_ns

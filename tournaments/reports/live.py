"""Reading a results folder while its tournament runs. Nothing here writes to the folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from potion_ai.errors import InputError
from potion_ai.records import GameIndex
from potion_ai.records.places import PLAN, is_results_folder
from tournaments.results.folder import LOG, Status, read_status
from tournaments.results.plans import read_plan
from tournaments.stats.ratings import fit_ratings
from tournaments.stats.results import StoredResults, counted_rows
from tournaments.stats.standings import Standings, compute_standings, with_plan

LOG_BYTES = 16_000
MOST_FITS = 32

History = dict[str, list[tuple[int, float]]]  # for each bot, best first: (games played, rating)


@dataclass(frozen=True)
class Snapshot:
    status: Status
    index: GameIndex
    standings: Standings
    history: History
    log: str  # the end of the log


class LiveFolder:
    """Each `snapshot` reads only what is new. Call it from one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._last: Snapshot | None = None
        self._names: list[str] = []
        self._ratings: dict[int, dict[str, float]] = {}

    def snapshot(self) -> Snapshot:
        status, last = read_status(self.folder), self._last
        index = last.index if last else GameIndex(self.folder)
        if last and not index.refresh():
            standings, history = last.standings, last.history
        else:
            if index.names != self._names:  # a new bot makes the earlier fits stale
                self._names, self._ratings = index.names, {}
            standings = with_plan(compute_standings(index), index)
            history = self._history(index, standings)
        self._last = Snapshot(status, index, standings, history, _tail(self.folder / LOG))
        return self._last

    def _history(self, index: GameIndex, standings: Standings) -> History:
        """Fit the ratings at regular game counts. The step doubles, so earlier fits are reused."""
        rows = index.rows[counted_rows(index.rows)]
        step = max(1, int((rows["deal"] == rows["deal"][:1]).sum()) if len(rows) else 1)
        while len(rows) > step * MOST_FITS:
            step *= 2
        counts = range(step, len(rows), step)
        for count in counts:
            if count not in self._ratings:
                results = StoredResults(rows[:count], index.names)
                fit = fit_ratings(results)
                self._ratings[count] = {
                    name: fit.of_player(player).value for player, name in enumerate(results.names)
                }
        history: History = {}
        for player in standings.players:
            rated = [count for count in counts if player.name in self._ratings[count]]
            earlier = [(count, self._ratings[count][player.name]) for count in rated]
            history[player.name] = [*earlier, (len(rows), player.elo)]
        return history


def check_results_folder(folder: Path) -> None:
    """Raise `InputError` unless this is a tournament's results folder."""
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a very long name)
        raise InputError(f"{folder}: there is no such folder")
    if not is_results_folder(folder):
        raise InputError(f"{folder}: not a results folder, since it has no {PLAN}")
    read_plan(folder)


def _tail(path: Path) -> str:
    try:
        with path.open("rb") as file:
            start = file.seek(max(0, file.seek(0, os.SEEK_END) - LOG_BYTES))
            text = file.read(LOG_BYTES).decode(errors="replace")
    except OSError:
        return ""
    return (text.partition("\n")[2] if start else text).rstrip()

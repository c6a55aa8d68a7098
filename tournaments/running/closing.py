"""The end of a run: its standings and its report."""

from pathlib import Path

from bots.processes.pool import map_jobs
from tournaments.reports import write_report
from tournaments.results.folder import GAMES
from tournaments.stats.standings import Standings, read_standings

_LARGE_BYTES = 1 << 20  # about 3,000 games


def conclude(folder: Path) -> tuple[Standings, Path]:
    """Compute the standings and write the report.

    That takes some 600 bytes for each game. So a large run leaves it to a worker, in the room that
    the playing ones have freed, and the caller's own memory does not grow with the games.
    """
    if (folder / GAMES).stat().st_size < _LARGE_BYTES:
        return _conclude(folder)
    (result,) = map_jobs(_conclude, [folder], jobs=1)
    return result


def _conclude(folder: Path) -> tuple[Standings, Path]:
    standings = read_standings(folder)
    return standings, write_report(folder, standings)

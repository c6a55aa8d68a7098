"""The results folder: its default place, its lock, and the status of its run.

All that is read here is plain data. Nothing that a folder names is ever run.
"""

import contextlib
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from potion_ai.errors import InputError, quote
from potion_ai.records.places import PLAN, is_results_folder
from potion_ai.support.files.folders import data_folder
from potion_ai.support.files.replacing import replace_text
from potion_ai.support.files.user_files import read_text
from potion_ai.support.seeds import derive_seed
from tournaments.planning.plan import Plan, conditions, origin_of
from tournaments.planning.times import format_duration
from tournaments.results.ids import GameIds
from tournaments.results.plans import read_plan

LOG = "log.txt"
_STATUS, _LOCK, _STOP = ".status.json", ".runner.lock", ".stop"
_NOT_STORED = "folder", "plan", "changes"


@dataclass(frozen=True)
class Status:
    """The progress of a run."""

    folder: Path
    state: str  # running, finished, interrupted or failed
    games: int
    planned: int | None  # None while only time or an SPRT will end the run
    played: int = 0  # of `games`, those of the latest start
    rate: float = 0.0  # games a second
    seconds_left: float | None = None
    message: str = ""  # why the run ended; while it runs, the state of its SPRT
    pid: int = 0
    plan: dict[str, Any] = field(default_factory=dict, repr=False)  # as in tournament.json
    changes: Sequence[str] = ()  # the bots that have changed since the last start, in sentences

    @property
    def running(self) -> bool:
        return self.state == "running"


def describe_progress(status: Status) -> list[str]:
    """The games so far, then the rate and the time left if they are known."""
    planned = f" of {status.planned:,}" if status.planned else ""
    parts = [f"{status.games:,}{planned} games"]
    if status.rate:
        decimals = 0 if status.rate >= 100 else 1 if status.rate >= 1 else 2
        parts.append(f"{status.rate:,.{decimals}f} games/s")
    if status.seconds_left is not None:
        parts.append(f"{format_duration(status.seconds_left)} left")
    return parts


def tournaments_folder() -> Path:
    """Where runs go that are given no folder."""
    return data_folder() / "tournaments"


def default_folder(plan: Plan) -> Path:
    """The same folder for the same command, so that it resumes."""
    names = [plan.league.folder.name] if plan.league else sorted(plan.names)
    words = (re.findall(r"[^\W_]+", name.rpartition("/")[2]) for name in names)
    title = "-".join(dict.fromkeys(word[0].lower() for word in words if word))[:40].strip("-")
    folder = tournaments_folder() / f"{title or 'run'}-{origin_of(plan)}"
    if is_results_folder(folder):
        return folder
    # Earlier releases named the folder after the code of the bots, too.
    others = sorted(tournaments_folder().glob(f"*/{PLAN}"), key=os.path.getmtime, reverse=True)
    return next((other.parent for other in others if _was_made_for(plan, other.parent)), folder)


def _was_made_for(plan: Plan, folder: Path) -> bool:
    with contextlib.suppress(InputError):
        if "origin" in (stored := read_plan(folder)):
            return bool(stored["origin"] == origin_of(plan))
        wanted = conditions(plan)
        bots = {(bot["name"], bot["spec"]) for bot in stored["bots"]}
        has_its_bots = bots == {(bot.name, bot.text) for bot in plan.bots}
        if plan.league and plan.has_random_seed:  # its seed followed from the league's name
            wanted["seed"], has_its_bots = derive_seed(plan.league.folder.name) % 10**9, True
        return has_its_bots and all(stored.get(key) == value for key, value in wanted.items())
    return False


def read_status(folder: str | os.PathLike[str]) -> Status:
    """The status of the run in `folder`, whether or not it is still going."""
    folder = Path(folder)
    plan = read_plan(folder)
    with contextlib.suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        stored = json.loads(read_text(folder / _STATUS))
        born = stored.pop("born")
        status = Status(folder, **stored, plan=plan)
        if _is_valid(status) and (not status.running or _start_time(status.pid) == born):
            return status
    from potion_ai.records import GameIndex

    games = len(GameIds(plan).own_rows(GameIndex(folder, subfolders=False)))
    planned = plan["deals"] and plan["deals"] * plan["games_per_deal"]
    state = "finished" if planned and games >= planned else "interrupted"
    return Status(folder, state, games, planned, plan=plan)


def write_status(status: Status) -> None:
    """Store the status for `read_status`. Errors, such as a full disk, are ignored."""
    stored = {key: value for key, value in vars(status).items() if key not in _NOT_STORED}
    with contextlib.suppress(OSError):
        replace_text(
            status.folder / _STATUS, json.dumps(stored | {"born": _start_time(status.pid)})
        )


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder and lock it for one runner. The system frees a killed runner's lock."""
    import filelock

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{folder}: this is a file, and results need a folder") from None
    except ValueError as error:
        raise InputError(f"{quote(folder)} cannot be a folder: {error}") from None
    try:
        lock = filelock.FileLock(folder / _LOCK).acquire(timeout=0.5)
    except filelock.Timeout:
        raise InputError(f"{folder}: another tournament is running in this folder") from None
    except OSError as error:
        raise InputError(
            f"{folder}: the folder cannot be locked ({error.strerror}). "
            "Results need a writable folder on a file system that has locks"
        ) from None
    with lock:
        take_stop_request(folder)  # drop a request that was meant for an earlier run
        yield


def stop_run(folder: str | os.PathLike[str]) -> None:
    """Ask the run in `folder`, if there is one, to stop as it would on Ctrl-C."""
    if read_status(folder).running:
        (Path(folder) / _STOP).touch()


def take_stop_request(folder: Path) -> bool:
    """Return True once for each request to stop. It is a file, since Windows has no SIGTERM."""
    with contextlib.suppress(OSError):
        (folder / _STOP).unlink()
        return True
    return False


def _is_valid(status: Status) -> bool:
    numbers = (status.games, status.planned or 0, status.rate, status.seconds_left or 0, status.pid)
    return all(0 <= number < 1e18 for number in numbers) and isinstance(status.message, str)


def _start_time(pid: int) -> int | None:
    """When a running process started. That distinguishes it from a later one with its pid."""
    import psutil

    with contextlib.suppress(psutil.Error, OverflowError):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            return round(process.create_time() - psutil.boot_time() * psutil.LINUX)
    return None

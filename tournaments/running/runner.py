"""Running a tournament: from a plan, through the workers, into a results folder."""

import contextlib
import errno
import logging
import math
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from bots.plugins.identity import Identity
from bots.processes.worker import count_jobs
from potion_ai.seeding import derive_seed
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import Schedule
from tournaments.planning.times import next_time
from tournaments.results import folder as folders
from tournaments.results.folder import Status
from tournaments.results.ids import GameIds
from tournaments.results.plans import mark_written, settle_plan, write_plan
from tournaments.running.data_files import DataFiles
from tournaments.running.log import RunLog
from tournaments.running.match import Match, Played
from tournaments.running.supervisor import Prepare, Supervisor, Take

if TYPE_CHECKING:
    from potion_ai.records import RecordWriter

_SHOW_EVERY = 0.2
_NOTE_EVERY = 1.0
_LEAST_OVERTIME, _MOST_OVERTIME = 2.0, 60.0  # between these, a fiftieth of the run

log = logging.getLogger("potion.runner")


class Executor(Protocol):
    """Whoever plays the games: this machine's workers, or a cluster."""

    def load_bots(self) -> list[Identity]: ...
    def begin(self, match: Match, identities: list[Identity]) -> None: ...
    def step(self, take: Take) -> list[Played]: ...
    def close(self) -> list[Played]: ...


def run_tournament(
    plan: Plan,
    out: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Status], object] | None = None,
    prepare: Prepare | None = None,
    report: bool = True,
    _meanwhile: Callable[[], object] = lambda: None,
) -> Status:
    """Play the games of `plan` that the folder `out` lacks, and write its HTML report.

    `progress` is called several times a second, and `prepare`, if given, does the one-time
    compile when that is due. However the run ends, every finished game is in the folder, and no
    worker is left.
    """
    folder = folders.default_folder(plan) if out is None else Path(out)
    with contextlib.ExitStack() as stack:
        stack.enter_context(_explaining_a_full_disk(folder))
        data_files = DataFiles(plan)
        run_log = stack.enter_context(contextlib.closing(RunLog()))
        executor = stack.enter_context(
            contextlib.closing(_executor(plan, jobs, scheduler, prepare))
        )
        from potion_ai.records import RecordWriter  # NumPy loads while the workers start

        _meanwhile()
        identities = executor.load_bots()
        stack.enter_context(folders.locked(folder))
        stored = settle_plan(folder, plan, identities, data_files.newly_written())
        executor.begin(Match(plan, GameIds(stored)), identities)
        run_log.write_to(folder / folders.LOG)
        path = folder / folders.GAMES
        writer = stack.enter_context(RecordWriter(path, plan.rules, _about(plan, stored, path)))
        status = _Run(plan, stored, writer, data_files, progress).play(executor)
        if report:
            from tournaments.reports import write_report

            write_report(folder)
    return status


def _executor(
    plan: Plan, jobs: int | None, scheduler: str | None, prepare: Prepare | None
) -> Executor:
    if scheduler is None:
        jobs = count_jobs(jobs)
        return Supervisor(plan, min(jobs, plan.games or jobs), prepare)
    from tournaments.running.cluster import Cluster

    return Cluster(plan, scheduler, prepare)


def _about(plan: Plan, stored: dict[str, Any], path: Path) -> dict[str, Any]:
    """What the games' header notes of the run."""
    from potion_ai.records import codec, frames

    bots = {key: {bot["name"]: bot[key] for bot in stored["bots"]} for key in ("spec", "version")}
    about: dict[str, Any] = {"tournament": {"bots": bots["spec"], "versions": bots["version"]}}
    with contextlib.suppress(OSError), path.open("rb") as file:
        if (header := frames.frame_at(file, 0)) and not codec.seed_mark(header):
            return about  # the games of one deal must agree
    # Under an opening suite, the start of a game does not tell one seed's deal from another's.
    return about | {"seed_mark": derive_seed(plan.seed, "mark") % 2**32} if plan.openings else about


class _Run:
    """One start of a tournament, until it ends or is stopped."""

    def __init__(
        self,
        plan: Plan,
        stored: dict[str, Any],
        writer: "RecordWriter",
        data_files: DataFiles,
        progress: Callable[[Status], object] | None,
    ) -> None:
        from potion_ai.records import GameIndex
        from tournaments.running.agenda import Agenda

        now = time.time()
        ends = [plan.duration and now + plan.duration, plan.until and next_time(plan.until, now)]
        self._deadline = min((end for end in ends if end), default=math.inf)
        self._overtime = min(max(_LEAST_OVERTIME, (self._deadline - now) / 50), _MOST_OVERTIME)
        self._plan, self._stored, self._writer = plan, stored, writer
        self._folder, self._data_files = writer.path.parent, data_files
        self._progress = progress or (lambda status: None)
        roster = [bot["name"] for bot in stored["bots"]]
        schedule = Schedule(plan.names, roster, plan.rules.players, plan.gauntlet)
        index = GameIndex(self._folder)
        for damage in index.damage:
            log.warning("%s; what is lost is played again", damage)
        self._agenda = Agenda(plan, schedule, GameIds(stored).own_rows(index, schedule))
        self._resumed = self._agenda.done
        self._started, self._shown, self._noted = time.monotonic(), 0.0, 0.0

    def play(self, executor: Executor) -> Status:
        log.info("started with %d games saved: %s", self._resumed, ", ".join(self._plan.names))
        try:
            with _deferring_signals() as signals:
                try:
                    while not signals and self._goes_on():
                        self._show(signals)
                        self._save(executor.step(self._agenda.take))
                finally:
                    self._save(executor.close())
                self._writer.check_still_there()
        except (KeyboardInterrupt, SystemExit):
            self._end("interrupted", "interrupted")
            raise
        except Exception as error:
            self._end("failed", str(error))
            raise
        if self._agenda.has_verdict:
            return self._end("finished", "the SPRT has its verdict")
        if self._agenda.done == self._plan.games:
            return self._end("finished", "all deals are played")
        cut = "" if self._agenda.is_finished else ", in a deal that the same command would finish"
        return self._end("finished", f"the time is up{cut}")

    def _goes_on(self) -> bool:
        """After the deadline no deal is begun, and those under way get a little overtime."""
        left = self._deadline - time.time()
        if left < math.inf:
            self._agenda.games_in_time = max(0, self._rate * left / 2)
        if left <= 0 and self._agenda.has_begun:
            self._agenda.stop_after_this_deal()
        return not self._agenda.is_finished and left > -self._overtime

    @property
    def _rate(self) -> float:
        return (self._agenda.done - self._resumed) / max(time.monotonic() - self._started, 0.001)

    def _save(self, games: list[Played]) -> None:
        if games:
            if written := self._data_files.newly_written():
                for name, file in self._data_files.rewritten.intersection(written):
                    if self._agenda.done:
                        self._stored.setdefault("warnings", []).append(
                            f"{file} was rewritten after {self._agenda.done:,} games. Unless "
                            f"{name} did that itself, its games mix two versions."
                        )
                mark_written(self._stored, written)
                write_plan(self._folder, self._stored)
            self._writer.append(*(game.record for game in games))
        for game in games:
            self._agenda.finish(game.fixture, game.winners)

    def _show(self, signals: list[int]) -> None:
        now = time.monotonic()
        if now - self._shown >= _SHOW_EVERY:
            self._shown, status = now, self._status("running", self._agenda.test_so_far)
            if folders.take_stop_request(self._folder):
                signals.append(signal.SIGTERM)
            if now - self._noted >= _NOTE_EVERY:
                self._noted = now
                folders.write_status(status)
            self._progress(status)

    def _end(self, state: str, message: str) -> Status:
        status = self._status(state, message)
        log.info("ended with %d games saved: %s", status.games, message)
        folders.write_status(status)
        self._progress(status)
        return status

    def _status(self, state: str, message: str = "") -> Status:
        games, planned = self._agenda.done, self._plan.games
        played, rate = games - self._resumed, self._rate
        estimates = [(planned - games) / rate] if planned and rate else []
        if self._deadline < math.inf:
            estimates.append(max(0.0, self._deadline - time.time()))
        left = min(estimates, default=None) if state == "running" else None
        pid = os.getpid()
        return Status(
            self._folder, state, games, planned, played, rate, left, message, pid, self._stored
        )


@contextlib.contextmanager
def _deferring_signals() -> Iterator[list[int]]:
    """Collect Ctrl-C and SIGTERM, and act on them at the end, when no game is half saved."""
    caught: list[int] = []
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                before = signal.signal(number, lambda number, frame: caught.append(number))
                stack.callback(signal.signal, number, before or signal.SIG_DFL)
        yield caught
    if caught:
        raise KeyboardInterrupt if caught[0] == signal.SIGINT else SystemExit(128 + caught[0])


@contextlib.contextmanager
def _explaining_a_full_disk(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise OSError(
            error.errno,
            f"{folder}: the disk is full ({error.strerror}). The games so far are safe: "
            "free some space, and the same command resumes",
        ) from None

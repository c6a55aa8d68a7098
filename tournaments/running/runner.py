"""Playing a plan's games on workers, and saving them in a results folder.

The modules that load NumPy or Dask are imported late, so that the workers start first.
"""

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
from typing import TYPE_CHECKING, Protocol

from bots.external.identity import Identity
from bots.processes.cores import count_jobs
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import Fixture, Schedule
from tournaments.planning.times import next_time
from tournaments.results import folder as folders
from tournaments.results.folder import Status
from tournaments.results.ids import GameIds
from tournaments.results.plans import Run, fit_to_folder
from tournaments.running.local import LocalExecutor, Prepare, Take
from tournaments.running.log import RunLog
from tournaments.running.match import Match, Played

if TYPE_CHECKING:
    from tournaments.running.saving import GameSaver

_SHOW_EVERY = 0.2
_WRITE_STATUS_EVERY = 1.0
_MIN_OVERTIME, _MAX_OVERTIME = 2.0, 60.0  # seconds; within these bounds, 2% of the run's time

log = logging.getLogger("potion.runner")


class Executor(Protocol):
    """Plays the games, on this machine's workers or on a cluster."""

    def load_bots(self) -> list[Identity]: ...
    def begin(self, match: Match, identities: list[Identity]) -> None: ...
    def step(self, take: Take) -> list[Played]: ...
    def close(self) -> list[Played]: ...


class Runner:
    """Creating a runner starts its workers. Call `play` once, and then `close`."""

    def __init__(
        self,
        plan: Plan,
        folder: Path,
        jobs: int | None = None,
        scheduler: str | None = None,
        prepare: Prepare | None = None,
    ) -> None:
        self._plan, self._folder = fit_to_folder(plan, folder), folder
        with contextlib.ExitStack() as stack:
            self._log = stack.enter_context(contextlib.closing(RunLog()))
            self._executor = _executor(self._plan, jobs, scheduler, prepare)
            stack.callback(self._executor.close)
            self._cleanup = stack.pop_all()

    def play(self, progress: Callable[[Status], object] | None = None) -> Status:
        """Play and save the games that the folder lacks."""
        from tournaments.running.saving import GameSaver

        identities = self._executor.load_bots()
        with explain_full_disk(self._folder), folders.locked(self._folder):
            run = Run(self._folder, self._plan, identities)
            run.begin()
            self._executor.begin(Match(self._plan, GameIds(run.as_dict())), identities)
            self._log.write_to(self._folder / folders.LOG)
            saver = GameSaver(run)
            with saver.writer:
                return _PlayLoop(run, saver, progress).play(self._executor)

    def close(self) -> None:
        self._cleanup.close()


def _executor(
    plan: Plan, jobs: int | None, scheduler: str | None, prepare: Prepare | None
) -> Executor:
    if scheduler is None:
        jobs = count_jobs(jobs)
        return LocalExecutor(plan, min(jobs, plan.games or jobs), prepare)
    from tournaments.running.cluster import Cluster

    return Cluster(plan, scheduler, prepare)


class _PlayLoop:
    """Hands out games and saves the results, until the tournament ends or is stopped."""

    def __init__(
        self, run: Run, saver: "GameSaver", progress: Callable[[Status], object] | None
    ) -> None:
        from potion_ai.records import GameIndex
        from tournaments.running.agenda import Agenda

        plan, now = run.plan, time.time()
        ends = [plan.duration and now + plan.duration, plan.until and next_time(plan.until, now)]
        self._deadline = min((end for end in ends if end), default=math.inf)
        self._overtime = min(max(_MIN_OVERTIME, (self._deadline - now) / 50), _MAX_OVERTIME)
        self._plan, self._folder, self._saver = plan, run.folder, saver
        self._stored_plan, self._changes = run.as_dict(), tuple(run.changes)
        self._progress = progress or (lambda status: None)
        schedule = Schedule(plan.names, run.roster, plan.rules.players, plan.gauntlet)
        index = GameIndex(self._folder, subfolders=False)
        for change in self._changes:
            log.info("%s", change)
        for damage in index.damage:
            log.warning("%s; the lost games are played again", damage)
        self._agenda = Agenda(plan, schedule, GameIds(self._stored_plan).own_rows(index, schedule))
        self._resumed = self._agenda.done
        self._started, self._shown_at, self._written_at = time.monotonic(), 0.0, 0.0

    def play(self, executor: Executor) -> Status:
        log.info("started with %d games saved: %s", self._resumed, ", ".join(self._plan.names))
        try:
            with _defer_signals() as signals:
                try:
                    while not signals and self._should_continue():
                        self._report_progress(signals)
                        self._save(executor.step(self._take))
                finally:
                    self._save(executor.close())
                    self._saver.note_end()
                self._saver.writer.check_still_there()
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
        remark = (
            "" if self._agenda.is_finished else ", in a deal that the same command would finish"
        )
        return self._end("finished", f"the time is up{remark}")

    def _should_continue(self) -> bool:
        """After the deadline no new deal starts, and the deals in play get a short overtime."""
        left = self._deadline - time.time()
        if left < math.inf:
            self._agenda.games_in_time = max(0, self._rate * left / 2)
        if left <= 0 and self._agenda.has_begun:
            self._agenda.stop_after_this_deal()
        return not self._agenda.is_finished and left > -self._overtime

    @property
    def _rate(self) -> float:
        """Games per second since this start."""
        return (self._agenda.done - self._resumed) / max(time.monotonic() - self._started, 0.001)

    def _take(self, count: int, worker: int) -> list[Fixture]:
        return [] if self._saver.is_holding else self._agenda.take(count, worker)

    def _save(self, games: list[Played]) -> None:
        for game in self._saver.save(games, self._agenda.playing):
            self._agenda.finish(game.fixture, game.winners)

    def _report_progress(self, signals: list[int]) -> None:
        now = time.monotonic()
        if now - self._shown_at >= _SHOW_EVERY:
            self._shown_at, status = now, self._status("running", self._agenda.test_so_far)
            if folders.take_stop_request(self._folder):
                signals.append(signal.SIGTERM)
            if now - self._written_at >= _WRITE_STATUS_EVERY:
                self._written_at = now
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
        figures = games, planned, played, rate, left
        return Status(
            self._folder, state, *figures, message, os.getpid(), self._stored_plan, self._changes
        )


@contextlib.contextmanager
def _defer_signals() -> Iterator[list[int]]:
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
def explain_full_disk(folder: Path) -> Iterator[None]:
    """Reword the error of a full disk, to say that the run can be resumed."""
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

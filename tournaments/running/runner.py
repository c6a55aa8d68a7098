"""Running a tournament: from a plan, through the workers, into a results folder."""

import contextlib
import errno
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from bots.processes.worker import count_jobs
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import Schedule
from tournaments.planning.times import next_time
from tournaments.results import folder as folders
from tournaments.results.folder import Status
from tournaments.running.log import RunLog
from tournaments.running.match import Played
from tournaments.running.supervisor import Prepare, Supervisor, Take

if TYPE_CHECKING:
    from potion_ai.records import RecordWriter

_SHOW_EVERY = 0.2
_NOTE_EVERY = 1.0

log = logging.getLogger("potion.runner")


class Crew(Protocol):
    """Whoever plays the games: this machine's workers, or a cluster."""

    def load_bots(self) -> list[str]: ...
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
) -> Status:
    """Play the games of `plan` that the folder `out` lacks, and write its HTML report.

    `progress` is called several times a second, and `prepare`, if given, does the one-time
    compile when that is due. However the run ends, every finished game is in the folder, and no
    worker is left.
    """
    folder = folders.default_folder(plan) if out is None else Path(out)
    with contextlib.ExitStack() as stack:
        stack.enter_context(_explaining_a_full_disk(folder))
        run_log = stack.enter_context(contextlib.closing(RunLog()))
        crew = stack.enter_context(contextlib.closing(_hire(plan, jobs, scheduler, prepare)))
        from potion_ai.records import RecordWriter  # NumPy loads while the workers start

        versions = crew.load_bots()
        stack.enter_context(folders.locked(folder))
        stored = folders.settle_plan(folder, plan, versions)
        run_log.write_to(folder / folders.LOG)
        specs = {bot.name: bot.text for bot in plan.bots}
        about = {"tournament": {"bots": specs, "versions": dict(zip(specs, versions, strict=True))}}
        writer = stack.enter_context(RecordWriter(folder / folders.GAMES, plan.rules, about))
        status = _Run(plan, folder, stored, writer, progress).play(crew)
        if report:
            from tournaments.running.closing import conclude

            conclude(folder)
    return status


def _hire(plan: Plan, jobs: int | None, scheduler: str | None, prepare: Prepare | None) -> Crew:
    if scheduler is None:
        jobs = count_jobs(jobs)
        return Supervisor(plan, min(jobs, plan.games or jobs), prepare)
    from tournaments.running.cluster import Cluster

    return Cluster(plan, scheduler, prepare)


class _Run:
    """One start of a tournament, until it ends or is stopped."""

    def __init__(
        self,
        plan: Plan,
        folder: Path,
        stored: dict[str, Any],
        writer: "RecordWriter",
        progress: Callable[[Status], object] | None,
    ) -> None:
        from potion_ai.records import GameIndex
        from tournaments.running.agenda import Agenda

        self._plan, self._folder, self._stored, self._writer = plan, folder, stored, writer
        self._progress = progress or (lambda status: None)
        roster = [bot["name"] for bot in stored["bots"]]
        schedule = Schedule(plan.names, roster, plan.rules.players, plan.gauntlet)
        index = GameIndex(writer.path)
        for damage in index.damage:
            log.warning("%s; what is lost is played again", damage)
        self._agenda = Agenda(plan, schedule, index.rows)
        self._resumed = self._agenda.done
        self._started, self._shown, self._noted = time.monotonic(), 0.0, 0.0
        ends = [
            plan.duration and time.time() + plan.duration,
            plan.until and next_time(plan.until, time.time()),
        ]
        self._deadline = min((end for end in ends if end), default=None)

    def play(self, crew: Crew) -> Status:
        log.info("started with %d games saved: %s", self._resumed, ", ".join(self._plan.names))
        try:
            with _deferring_signals() as signals:
                try:
                    while not signals and not self._agenda.is_finished:
                        self._step(crew)
                finally:
                    self._save(crew.close())
        except (KeyboardInterrupt, SystemExit):
            self._end("interrupted", "interrupted")
            raise
        except Exception as error:
            self._end("failed", str(error))
            raise
        if self._agenda.has_verdict:
            return self._end("finished", "the SPRT has its verdict")
        is_complete = self._agenda.done == self._plan.games
        return self._end("finished", "all deals are played" if is_complete else "the time is up")

    def _step(self, crew: Crew) -> None:
        self._show()
        self._save(crew.step(self._agenda.take))
        if self._deadline and time.time() >= self._deadline:
            self._agenda.stop_after_this_deal()

    def _save(self, games: list[Played]) -> None:
        if games:
            self._writer.append(*(game.record for game in games))
        for game in games:
            self._agenda.finish(game.fixture, game.winners)

    def _show(self) -> None:
        now = time.monotonic()
        if now - self._shown >= _SHOW_EVERY:
            self._shown, status = now, self._status("running", self._agenda.test_so_far)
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
        played = games - self._resumed
        rate = played / max(time.monotonic() - self._started, 0.001)
        estimates = [(planned - games) / rate] if planned and rate else []
        if self._deadline:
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

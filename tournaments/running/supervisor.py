"""Keeps this machine's workers supplied with games, and replaces those that die."""

import contextlib
import functools
import itertools
import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Collection
from typing import Any

import psutil

from bots.external.identity import Identity
from bots.processes.child import WorkerError, wait_for
from bots.processes.cores import usable_cores
from bots.processes.faults import BotError
from bots.processes.worker import Worker, WorkerLink
from bots.specs.sources import BuiltIn
from potion_ai.errors import InputError, quote
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import TRIAL, Fixture
from tournaments.running.match import Match, Played
from tournaments.running.pace import Pace

# Deaths of workers on one game, or idle with no game ended in between, that stop the run.
_MOST_CRASHES = 3
_MOST_KILLS = 40

_TICK = 0.05
_GATHER = 0.025  # seconds for which quick games pile up, so that the parent wakes and writes seldom
_FLOOD = 300  # games in a batch, from which on a pause would fill a worker's pipe
_BATCH_SECONDS = 0.15
_STOPPED_SECONDS = 5.0

Take = Callable[[int, int], list[Fixture]]  # at most so many games, for the worker of this number
Prepare = Callable[[], object]  # does the one-time compile

log = logging.getLogger("potion.supervisor")


class LoadError(InputError):
    """Bots that cannot be loaded, with the causes by name."""

    def __init__(self, causes: dict[str, str]) -> None:
        super().__init__(causes)
        self.causes = causes

    def __str__(self) -> str:
        lines = (
            f"the bot {quote(name, 200)} cannot be loaded: {why}"
            for name, why in self.causes.items()
        )
        return "\n".join(lines)


class _Slot:
    """A worker, and the games that it has been sent. It is playing the first."""

    def __init__(self, plan: Plan) -> None:
        self.worker = Worker(functools.partial(_serve, plan.kinds))
        self.fixtures: deque[Fixture] = deque()
        self.is_ready = self._was_stopped = False
        self._looked = time.monotonic()

    def stays_stopped(self) -> bool:
        """Whether something has frozen this worker, while we run on."""
        if time.monotonic() - self._looked < _STOPPED_SECONDS:
            return False
        before, self._looked = self._was_stopped, time.monotonic()
        with contextlib.suppress(psutil.Error):
            self._was_stopped = psutil.Process(self.worker.pid).status() == psutil.STATUS_STOPPED
        return before and self._was_stopped


class Supervisor:
    """Plays fixtures on this machine. Call `load_bots` and `begin`, then `step` again and again."""

    def __init__(self, plan: Plan, jobs: int, prepare: Prepare | None = None) -> None:
        self._plan, self._prepare = plan, prepare
        self._match: tuple[Match, list[Identity]] | None = None
        self._identities: dict[int, Identity | str] = {}  # or why the bot cannot load
        self._waiting: deque[Fixture] = deque()  # taken back from a worker that ended
        self._played: list[Played] = []
        self._deaths: Counter[tuple[Fixture | None, bool]] = Counter()  # by game, and if killed
        self._pace, self._stepped = Pace(_BATCH_SECONDS), time.monotonic()
        # The runner has imports of its own to finish, and keeps a core until `load_bots`.
        self._jobs, free_cores = jobs, max(1, usable_cores() - 1)
        self._slots = [_Slot(plan) for _ in range(min(jobs, free_cores))]

    def load_bots(self) -> list[Identity]:
        """Somebody's bot is tried in a process, and refused if it fails there."""
        while len(self._slots) < self._jobs:
            self._slots.append(_Slot(self._plan))
        for number, bot in enumerate(self._plan.bots):
            if isinstance(bot.source, BuiltIn):
                self._identities[number] = Identity(bot.source.version)
            else:
                self._waiting.append(Fixture(TRIAL, number, (number,), 0))
        while len(self._identities) < len(self._plan.bots) or not any(
            slot.is_ready for slot in self._slots
        ):
            self.step(lambda count, worker: [])
        found = {name: self._identities[number] for number, name in enumerate(self._plan.names)}
        if causes := {name: cause for name, cause in found.items() if isinstance(cause, str)}:
            raise LoadError(causes)
        return [identity for identity in found.values() if isinstance(identity, Identity)]

    def begin(self, match: Match, identities: list[Identity]) -> None:
        self._match = match, identities
        for slot in self._slots:
            if slot.is_ready:
                slot.worker.send(("match", self._match))

    def step(self, take: Take) -> list[Played]:
        """Hand out games from `take`, wait a moment, and return the games that have ended."""
        for number in range(len(self._slots)):
            self._supply(number, take)
        if 8 < self._pace.batch < _FLOOD:
            time.sleep(_GATHER)
        wait_for((slot.worker for slot in self._slots), _TICK)
        for number, slot in enumerate(self._slots):
            if slot.stays_stopped():
                slot.worker.kill()
            status = slot.worker.poll()
            for kind, content in slot.worker.receive():
                self._hear(slot, kind, content)
            if status is not None:
                self._note_death(slot, slot.worker.cause_of_death(status))
                self._slots[number] = _Slot(self._plan)
        played, self._played = self._played, []
        before, self._stepped = self._stepped, time.monotonic()
        self._pace.count(len(played) / len(self._slots), self._stepped - before)
        return played

    def close(self) -> list[Played]:
        """End every worker. Return the games that they had finished but not yet handed in."""
        for slot in self._slots:
            slot.worker.kill()
        for slot in self._slots:
            for kind, content in slot.worker.receive():
                if kind != "played":
                    break
                self._hear(slot, kind, content)
            slot.worker.close()
        self._slots.clear()
        played, self._played = self._played, []
        return played

    def _supply(self, number: int, take: Take) -> None:
        slot = self._slots[number]
        held, batch = len(slot.fixtures), self._pace.batch
        if slot.is_ready and held <= batch // 2:
            again = [self._waiting.popleft() for _ in range(min(batch - held, len(self._waiting)))]
            if fixtures := again + take(batch - held - len(again), number):
                slot.fixtures += fixtures
                slot.worker.send(("play", list(map(tuple, fixtures))))

    def _hear(self, slot: _Slot, kind: str, content: Any) -> None:
        if kind == "played":
            played = [Played(slot.fixtures.popleft(), *report) for report in content]
            self._played += played
            if self._deaths:
                for key in itertools.product((played[0].fixture, None), (False, True)):
                    self._deaths.pop(key, None)
        elif kind == "loaded":
            self._identities[slot.fixtures.popleft().slot] = content
        elif kind == "ready":
            if not content:
                from bots.kernels import prepare

                self._prepare() if self._prepare else prepare(kinds=self._plan.kinds)
            slot.is_ready = True
            slot.worker.send(self._plan)
            if self._match:
                slot.worker.send(("match", self._match))
        else:
            slot.fixtures.clear()
            slot.worker.close()
            raise InputError(content) if kind == "refused" else _own_fault(content)

    def _note_death(self, slot: _Slot, cause: BotError) -> None:
        slot.worker.close()
        log.warning("worker %d ended, and its games are played again: %s", slot.worker.pid, cause)
        self._waiting += slot.fixtures
        is_killed = cause.reason == "killed"
        key = slot.fixtures[0] if slot.fixtures else None, is_killed
        slot.fixtures.clear()
        self._deaths[key] += 1
        if self._deaths[key] >= (_MOST_KILLS if is_killed else _MOST_CRASHES):
            raise _own_fault(f"workers keep ending; the last one: {cause}")


def _own_fault(cause: str) -> WorkerError:
    return WorkerError(
        "the run has stopped for a fault of Potion AI or of this machine, and no bot has forfeited "
        f"for it. The games so far are safe, and the same command resumes.\n{cause}"
    )


def _serve(kinds: Collection[str] | None, link: WorkerLink) -> None:
    """Imports the referee only in the worker: it brings Numba, which the parent can do without."""
    from tournaments.running.referee import serve

    serve(link, kinds)

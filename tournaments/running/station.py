"""One worker under watch: the games that it holds, what it prints, its time and its memory."""

import contextlib
import logging
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

import psutil

from bots.plugins import faults
from bots.plugins.faults import BotError
from bots.processes.beacon import NOBODY, Turn
from bots.processes.child import STACK_SIGNAL, Link
from bots.processes.worker import Worker
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import Fixture
from tournaments.running.failure import Failure

# A bot that answers late is caught exactly by its worker. This is for one that never answers.
_GRACE = 0.25
_WEIGH_EVERY = 0.1
_LIST_PROCESSES_EVERY = 1.0

log = logging.getLogger("potion.output")


class Station:
    def __init__(self, plan: Plan) -> None:
        self.worker = Worker(_serve)
        self.worker.channel.send(plan)
        self.fixtures: deque[Fixture] = deque()  # sent and not yet reported; it plays the first
        self.is_ready = False
        self.has_printed = False  # since the last look
        self.own_output = b""  # the last that it printed while no bot was running
        self._plan = plan
        self._printed: dict[tuple[int, int], dict[int, tuple[int, bytes]]] = {}  # by game and seat
        self._turn: Turn | None = None
        self._turn_began = self._weighed = self._listed = 0.0
        self._first_weight: int | None = None
        self._processes: list[psutil.Process] = []

    def assign(self, fixtures: list[Fixture]) -> None:
        self.fixtures += fixtures
        self.worker.channel.send(("play", list(map(tuple, fixtures))))

    def listen(self) -> Iterator[tuple[str, Any]]:
        """Take in what the worker has printed, and yield its messages."""
        self.has_printed = self._read_output()
        yield from self.worker.channel.receive()

    def complete(self) -> Fixture:
        """The game that the worker has just reported on."""
        fixture = self.fixtures.popleft()
        self._printed.pop(fixture[:2], None)
        return fixture

    def inspect(self, now: float) -> Failure | None:
        """Stop a bot that has passed a limit, by ending the worker."""
        turn = self.worker.beacon.turn
        if turn != self._turn:
            self._turn, self._turn_began, self._weighed, self._first_weight = turn, now, now, None
        if turn.seat == NOBODY or not (fault := self._broken_limit(turn, now)):
            return None
        if fault.reason == "timeout":
            self._ask_for_stack()
            if self.worker.beacon.turn != turn:
                return None  # it has answered after all, and its worker will rule on the time
        return self._end(fault, turn)

    def autopsy(self, status: int) -> Failure:
        """Where and how a worker that has ended with `status` did so."""
        return self._end(faults.fault_of_exit(status), self.worker.beacon.turn)

    def last_output(self, turn: Turn) -> bytes:
        return self._printed.get(turn[:2], {}).get(turn.seat, (0, b""))[1]

    def _end(self, fault: BotError, turn: Turn) -> Failure:
        self.worker.kill()
        self._read_output()
        return Failure.at(self.worker.beacon, turn, fault, time.monotonic())

    def _broken_limit(self, turn: Turn, now: float) -> BotError | None:
        if now - self._turn_began > (allowed := self.worker.beacon.allowed) + _GRACE:
            if self._is_stopped():
                return BotError("killed", "its process was stopped")
            return faults.too_slow(allowed)
        if not self._seats_a_guest(turn):
            return None
        if self._printed.get(turn[:2], {}).get(turn.seat, (0, b""))[0] > faults.MAX_OUTPUT:
            return faults.flooded()
        if now - self._weighed > _WEIGH_EVERY:
            self._weighed, weight = now, self._weigh(now)
            self._first_weight = self._first_weight or weight
            if weight - self._first_weight > self._plan.memory_limit << 20:
                return faults.too_large(self._plan.memory_limit)
        return None

    def _ask_for_stack(self) -> None:
        """Have the worker print where it hangs."""
        self._read_output()
        self.worker.process.send_signal(STACK_SIGNAL)
        for _ in range(40):
            time.sleep(0.005)
            if self._read_output():
                time.sleep(0.01)  # for the rest of its lines
                return

    def _read_output(self) -> bool:
        turn = self.worker.beacon.turn
        if not (data := self.worker.read_output()):
            return False
        if turn.seat == NOBODY:
            self.own_output = (self.own_output + data)[-faults.MAX_DETAIL :]
        else:
            seats = self._printed.setdefault(turn[:2], {})
            size, tail = seats.get(turn.seat, (0, b""))
            seats[turn.seat] = size + len(data), (tail + data)[-faults.MAX_DETAIL :]
        text = faults.shorten(data.decode(errors="replace").rstrip())
        log.info("worker %d printed: %s", self.worker.process.pid, text)
        return True

    def _seats_a_guest(self, turn: Turn) -> bool:
        if not self.fixtures or self.fixtures[0][:2] != turn[:2]:
            return False
        return self._plan.bots[self.fixtures[0].seats[turn.seat]].is_foreign

    def _weigh(self, now: float) -> int:
        """The bytes that the worker and all that it started hold in memory."""
        if not self._processes or now - self._listed > _LIST_PROCESSES_EVERY:
            self._listed = now
            with contextlib.suppress(psutil.Error):
                worker = psutil.Process(self.worker.process.pid)
                self._processes = [worker, *worker.children(recursive=True)]
        weight = 0
        for process in self._processes:
            with contextlib.suppress(psutil.Error):
                weight += process.memory_info().rss
        return weight

    def _is_stopped(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return psutil.Process(self.worker.process.pid).status() == psutil.STATUS_STOPPED
        return False


def _serve(link: Link) -> None:
    """Imports the referee only in the worker: it brings Numba, which the parent can do without."""
    from tournaments.running.referee import serve

    serve(link)

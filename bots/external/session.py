"""One run of somebody's bot, held to the limits on time, memory and output."""

import contextlib
import math
import threading
import time

import psutil

from bots.external import faults
from bots.external.faults import BotError
from bots.external.protocol import Replies
from bots.processes.child import MAX_LAST_OUTPUT, Child, Start, wait_for, with_last_output
from bots.processes.system import native
from bots.processes.watchdog import TICK, watchdog
from potion_ai.errors import quote

_GRACE = 0.1  # the caller times an answer that is a little late; this is for one that never comes
_WEIGH_EVERY = 0.002  # seconds, in which no process can grow by much
_LIST_FAMILY_EVERY = 0.25
_WEIGH_EXACTLY_EVERY = 0.25


class Session:
    """Any fault ends it. One that comes between two questions is raised by the next one."""

    def __init__(
        self, start: Start, memory_limit: float = math.inf, *, is_program: bool = False
    ) -> None:
        self._child = Child(start)
        self.pid = self._child.pid
        self.fault: BotError | None = None
        self.answer_seconds = 0.0  # the bot's own time for its last answer, without our checks
        self._is_program, self._memory_limit = is_program, memory_limit
        self._megabytes = memory_limit  # that it may grow by now
        self._replies = Replies() if is_program else Replies(faults.MAX_OUTPUT)
        self._busy = threading.RLock()  # held by whichever thread uses the pipes
        self._is_playing = self._is_stopped = False
        self._printed, self._tail, self._unread = 0, b"", b""
        self._family: list[psutil.Process] = []  # the process, and then all that it started
        with contextlib.suppress(psutil.Error):
            self._family.append(psutil.Process(self.pid))
        self._paused: list[psutil.Process] = []
        self._shared: dict[psutil.Process, int] = {}  # bytes that a child shares with others
        self._weighed = self._weighed_exactly = self._listed = time.monotonic()
        self._first_weight: int | None = None
        self._game_weight: int | None = None
        watchdog.watch(self)

    def ask(self, question: bytes, seconds: float) -> str:
        """Send a question, and wait for one line."""
        with self._busy:
            try:
                if self._is_program and self._is_playing:  # it may say "ready" before it is greeted
                    self._refuse_stray_line()
                return self._exchange(question, seconds)
            except BotError as fault:
                raise self.fail(fault) from None

    def begin_loading(self) -> None:
        """A low limit for games leaves a bot its usual room to load."""
        self._game_weight = self._weigh_exactly()
        self._megabytes = max(self._memory_limit, faults.MEMORY_LIMIT)

    def weigh_anew(self) -> None:
        self._game_weight, self._megabytes = self._weigh_exactly(), self._memory_limit

    def begin_game(self) -> bool:
        """Count output and memory anew. False if the process is not fit for another game."""
        with self._busy:
            for process in self._paused:
                with contextlib.suppress(psutil.Error):
                    process.resume()
            self._paused, self._printed = [], 0
            self._tail = self._tail if self._first_weight is None else b""
            if self._first_weight is None or len(self._family) > 1:
                self._list_family()
            self.weigh_anew()
            weight, self._is_playing = self._game_weight or 0, True
            self._first_weight = self._first_weight or weight
            self._check_between_questions()
            return not self.fault and weight - self._first_weight <= self._limit

    def pause(self) -> None:
        """Give it no processor until its next game."""
        with self._busy:
            if self._is_playing and not self.fault:
                self._is_playing = False
                self._list_family()
                self._paused = list(self._family)
                for process in self._paused:
                    with contextlib.suppress(psutil.Error):
                        process.suspend()

    def take_output(self) -> bytes:
        """What it has printed since this was last called."""
        with self._busy:
            output, self._unread = self._unread, b""
            return output

    def take_thought(self) -> str:
        thought, self._replies.thought = self._replies.thought, ""
        return thought

    def take_opened(self) -> list[str]:
        with self._busy:
            return self._replies.take_opened()

    def explained(self, fault: BotError) -> BotError:
        return BotError(fault.reason, with_last_output(fault.detail, self._tail))

    def fail(self, fault: BotError) -> BotError:
        """End the process. Return its first fault, with its last output."""
        with self._busy:
            if self.fault is None:
                self._child.kill()
                for process in self._family[1:]:  # also an orphan that has left the group
                    with contextlib.suppress(psutil.Error):
                        process.kill()
                with contextlib.suppress(BotError):
                    self._read([self._child.answers, self._child.output])
                self._child.close()
                self.fault = self.explained(fault)
            return self.fault

    def stop(self) -> None:
        """From any thread: end the process. An `ask` that is waiting raises."""
        self._is_stopped = True
        self.fail(BotError("killed", "it was stopped"))

    def inspect(self) -> None:
        if self._is_playing and self._busy.acquire(blocking=False):
            try:
                self._check_between_questions()
            finally:
                self._busy.release()

    @property
    def _limit(self) -> float:
        return self._megabytes * 2**20

    def _exchange(self, question: bytes, seconds: float) -> str:
        if self.fault:
            raise self.fault
        child, deadline = self._child, watchdog.awake_seconds() + seconds + _GRACE
        asked = checked = time.perf_counter()
        child.input.write(question)
        self.answer_seconds, status = 0.0, None
        if reply := self._replies.next():
            return reply
        while not self._is_stopped:
            readers = wait_for([child], TICK if status is None else 0)
            now = time.perf_counter()
            self.answer_seconds = now - asked
            self._read(readers)
            reply = self._replies.next()
            if not reply and now - checked >= TICK:
                self._check_memory()
                # An answer that came during the check is charged only up to the check's start.
                self._read(wait_for([child], 0))
                reply, checked = self._replies.next(), time.perf_counter()
            if reply:
                self._check_memory(is_clock_stopped=True)
                return reply
            if status is not None:
                raise faults.fault_from_exit(status)
            if (status := child.poll()) is None and watchdog.awake_seconds() > deadline:
                raise self._hang(seconds)
        raise BotError("killed", "it was stopped")

    def _check_between_questions(self) -> None:
        if self.fault is None:
            try:
                self._refuse_stray_line()
                # Asking the status has a cost, and only a program's pipe may outlive it.
                may_be_gone = self._is_program or self._child.answers.has_ended
                if may_be_gone and (status := self._child.poll()) is not None:
                    raise faults.fault_from_exit(status)
                self._check_memory()
            except BotError as fault:
                self.fail(fault)

    def _refuse_stray_line(self) -> None:
        self._read(wait_for([self._child], 0))
        if line := self._replies.next():
            if not self._is_program and (fault := faults.decode_fault(line)):
                raise fault
            raise BotError("nonsense", f"it said {quote(line)} unasked; start remarks with #")

    def _read(self, readers: list[native.Reader]) -> None:
        for reader in readers:
            data = reader.read()
            if reader is self._child.output:
                self._unread = (self._unread + data)[-faults.MAX_OUTPUT :]
            else:
                self._replies.feed(data)
                if not self._is_program:
                    continue
            self._tail = (self._tail + data)[-MAX_LAST_OUTPUT:]
            self._printed += len(data)
        if self._printed > faults.MAX_OUTPUT:
            raise faults.too_much_output()

    def _hang(self, seconds: float) -> BotError:
        with contextlib.suppress(psutil.Error, IndexError):
            if self._family[0].status() == psutil.STATUS_STOPPED:
                return BotError("killed", "its process was stopped")
        fault = faults.too_slow(seconds)
        if self._is_program:
            return BotError(fault.reason, f"{fault} (does it flush each line?)")
        native.ask_for_stack(self.pid)
        native.wait([self._child.output], [], 0.2)
        time.sleep(0.02)  # for the rest of its lines
        return fault

    def _check_memory(self, *, is_clock_stopped: bool = False) -> None:
        """Exact weighing slows a bot down, so while a clock may run it only confirms a fault."""
        now = time.monotonic()
        if self._game_weight is None or now - self._weighed < _WEIGH_EVERY:
            return
        if now - self._listed > _LIST_FAMILY_EVERY:
            self._list_family()
        most = self._game_weight + self._limit
        is_due = is_clock_stopped and now - self._weighed_exactly > _WEIGH_EXACTLY_EVERY
        if (is_due or self._weigh() > most) and self._weigh_exactly() > most:
            raise faults.too_large(int(self._megabytes))

    def _list_family(self) -> None:
        self._family[1:] = native.descendants(self.pid)
        self._listed = time.monotonic()

    def _weigh(self) -> int:
        """The bytes that it holds, less what its children shared at the last exact weighing."""
        weight = 0
        for process in self._family:
            with contextlib.suppress(psutil.Error, OSError):
                weight += max(process.memory_info().rss - self._shared.get(process, 0), 0)
        self._weighed = time.monotonic()
        return weight

    def _weigh_exactly(self) -> int:
        """A child may be a fork, so only its own pages count. Finding them takes 18 ms a gigabyte.

        macOS refuses to tell, and there a child counts in full.
        """
        self._shared = {}
        for child in self._family[1:]:
            with contextlib.suppress(psutil.Error, OSError):
                memory = child.memory_full_info()
                self._shared[child] = memory.rss - memory.uss
        self._weighed_exactly = time.monotonic()
        return self._weigh()

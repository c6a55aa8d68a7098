"""One process of an external bot, with its limits on time, memory and output."""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable

import psutil

from bots.external import faults
from bots.external.early_moves import MAX_EARLY_MOVES, EarlyMove, split_notes
from bots.external.faults import BotError
from bots.external.protocol import Replies
from bots.processes.child import MAX_LAST_OUTPUT, Child, Start, wait_for, with_last_output
from bots.processes.system import native
from bots.processes.watchdog import TICK, watchdog
from potion_ai.errors import quote

_GRACE = 0.1  # seconds to wait past a move's limit; the caller judges an answer that is just late
_MEASURE_EVERY = 0.002  # seconds, in which no process can grow by much
_LIST_FAMILY_EVERY = 0.25
_MEASURE_EXACTLY_EVERY = 0.25
_QUIET_SECONDS = 0.005  # for which the notes of early moves do not wake this process


class Session:
    """Any fault ends the process. A fault between two questions is raised by the next `ask`."""

    def __init__(
        self, start: Start, memory_limit: float = math.inf, *, is_program: bool = False
    ) -> None:
        self._child = Child(start)
        self.pid = self._child.pid
        self.fault: BotError | None = None
        self.answer_seconds = 0.0  # the bot's own time for its last answer, without our checks
        self.early_moves: deque[EarlyMove] = deque()  # made before the last answer or fault
        self._is_turn = self._has_printed = False
        self._is_program, self._memory_limit = is_program, memory_limit
        self._allowed_megabytes = memory_limit  # of growth above the baseline
        self._replies = Replies() if is_program else Replies(faults.MAX_OUTPUT)
        self._lock = threading.RLock()  # held by whichever thread uses the pipes
        self._is_playing = self._is_stopped = False
        self._bytes_printed, self._tail, self._unread = 0, b"", b""
        self._family: list[psutil.Process] = []  # the process, and then its descendants
        self._resident_bytes: Callable[[], int] = lambda: 0
        with contextlib.suppress(psutil.Error, FileNotFoundError, ProcessLookupError):
            self._family.append(psutil.Process(self.pid))
            self._resident_bytes = native.memory_meter(self._family[0])
        self._inherited: int | None = None  # bytes that the process itself shares with others
        self._paused: list[psutil.Process] = []
        self._shared: dict[psutil.Process, int] = {}  # bytes that a child shares with others
        self._measured_at = self._measured_exactly_at = self._listed_at = time.monotonic()
        self._first_baseline: int | None = None  # bytes in use when the first game began
        self._baseline: int | None = None  # bytes in use when this game, or the loading, began
        watchdog.watch(self)

    def ask(self, question: bytes, seconds: float, is_turn: bool = False) -> str:
        """Send a question, and wait for one line. With `is_turn`, also collect `early_moves`."""
        with self._lock:
            self._is_turn = is_turn
            try:
                if self._is_program and self._is_playing:  # it may say "ready" before it is greeted
                    self._check_no_stray_line()
                return self._exchange(question, seconds)
            except BotError as fault:
                raise self.fail(fault) from None
            finally:
                self._is_turn = False

    def begin_loading(self) -> None:
        """Allow at least the default memory limit for loading, even if games have a lower one."""
        self._baseline = self._measure_exactly()
        self._allowed_megabytes = max(self._memory_limit, faults.MEMORY_LIMIT)

    def reset_memory_baseline(self) -> None:
        self._baseline, self._allowed_megabytes = self._measure_exactly(), self._memory_limit

    def begin_game(self) -> bool:
        """Resume the process and reset its counts. False if it has failed or grown too much."""
        with self._lock:
            for process in self._paused:
                with contextlib.suppress(psutil.Error):
                    process.resume()
            self._paused, self._bytes_printed = [], 0
            while self.early_moves:  # left by a game that was cut short
                move = self.early_moves.pop()
                self._unread = move.output + self._unread
            self._tail = self._tail if self._first_baseline is None else b""
            if self._first_baseline is None or len(self._family) > 1:
                self._list_family()
            self.reset_memory_baseline()
            size, self._is_playing = self._baseline or 0, True
            self._first_baseline = self._first_baseline or size
            self._check_between_questions()
            return not self.fault and size - self._first_baseline <= self._allowed_bytes

    def pause(self) -> None:
        """Suspend the bot's processes until its next game."""
        with self._lock:
            if self._is_playing and not self.fault:
                self._is_playing = False
                self._list_family()
                self._paused = list(self._family)
                for process in self._paused:
                    with contextlib.suppress(psutil.Error):
                        process.suspend()

    def private_bytes(self) -> int:
        """About how much memory stopping the bot's processes would free."""
        with self._lock:
            if self._inherited is None:
                self._inherited = _shared_bytes(self._family[0]) if self._family else 0
            return max(self._measure() - self._inherited, 0)

    @property
    def has_remarks(self) -> bool:
        """Whether `take_output` or `take_thought` would return anything."""
        return bool(self._unread or self._replies.thought)

    def take_output(self) -> bytes:
        """What the bot has printed since the last call."""
        with self._lock:
            output, self._unread = self._unread, b""
            return output

    def take_thought(self) -> str:
        thought, self._replies.thought = self._replies.thought, ""
        return thought

    def take_opened(self) -> list[str]:
        with self._lock:
            return self._replies.take_opened()

    def with_output(self, fault: BotError) -> BotError:
        return BotError(fault.reason, with_last_output(fault.detail, self._tail))

    def fail(self, fault: BotError) -> BotError:
        """End the process. Return its first fault, with its last output."""
        with self._lock:
            if self.fault is None:
                self._child.kill()
                for process in self._family[1:]:  # also an orphan that has left the group
                    with contextlib.suppress(psutil.Error):
                        process.kill()
                with contextlib.suppress(BotError):
                    self._read([self._child.answers, self._child.output])
                self._child.close()
                self._resident_bytes = lambda: 0  # closes the meter's file
                self.fault = self.with_output(fault)
            return self.fault

    def stop(self) -> None:
        """End the process, from any thread. An `ask` that is waiting raises."""
        self._is_stopped = True
        self.fail(BotError("killed", "it was stopped"))

    def inspect(self) -> None:
        if self._is_playing and self._lock.acquire(blocking=False):
            try:
                self._check_between_questions()
            finally:
                self._lock.release()

    @property
    def _allowed_bytes(self) -> float:
        return self._allowed_megabytes * 2**20

    def _exchange(self, question: bytes, seconds: float) -> str:
        if self.fault:
            raise self.fault
        child, deadline = self._child, watchdog.awake_seconds() + seconds + _GRACE
        is_quiet = self._is_turn and not self._has_printed  # so its output pipe will not fill up
        asked = checked = time.perf_counter()
        child.input.write(question)
        self.answer_seconds, status = 0.0, None
        if reply := self._replies.next():
            return reply
        while not self._is_stopped:
            if is_quiet:
                readers = native.wait([child.answers], [child.input], _QUIET_SECONDS)
                is_quiet = False
            else:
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
                raise self._timeout_fault(seconds)
        raise BotError("killed", "it was stopped")

    def _check_between_questions(self) -> None:
        if self.fault is None:
            try:
                self._check_no_stray_line()
                # Polling is slow, so for a class we wait until its pipe has closed.
                may_be_gone = self._is_program or self._child.answers.has_ended
                if may_be_gone and (status := self._child.poll()) is not None:
                    raise faults.fault_from_exit(status)
                self._check_memory()
            except BotError as fault:
                self.fail(fault)

    def _check_no_stray_line(self) -> None:
        self._read(wait_for([self._child], 0))
        if line := self._replies.next():
            if not self._is_program and (fault := faults.decode_fault(line)):
                raise fault
            raise BotError("nonsense", f"it said {quote(line)} unasked; start remarks with #")

    def _read(self, readers: list[native.Reader]) -> None:
        if self._child.answers in readers:
            self._replies.feed(data := self._child.answers.read())
            if self._is_program:
                self._count_output(data)
        if self._is_turn:  # read after the answer, so that no earlier move is missed
            self._read_early_moves()
        elif self._child.output in readers:
            self._keep_output(self._child.output.read())
        if self._bytes_printed > faults.MAX_OUTPUT:
            raise faults.too_much_output()

    def _read_early_moves(self) -> None:
        data = part = self._child.output.read()
        while len(part) >= native.READ_SIZE and len(data) <= 2 * faults.MAX_OUTPUT:
            data += (part := self._child.output.read())  # a full read may end inside a note
        if not data:
            return
        notes, rest = split_notes(data, MAX_EARLY_MOVES - len(self.early_moves))
        for output, text, seconds in notes:
            self._keep_output(output)
            self.early_moves.append(EarlyMove(text, seconds, self._unread))
            self._unread = b""
        self._keep_output(rest)

    def _keep_output(self, data: bytes) -> None:
        if data:
            self._unread, self._has_printed = (self._unread + data)[-faults.MAX_OUTPUT :], True
            self._count_output(data)

    def _count_output(self, data: bytes) -> None:
        self._tail = (self._tail + data)[-MAX_LAST_OUTPUT:]
        self._bytes_printed += len(data)

    def _timeout_fault(self, seconds: float) -> BotError:
        with contextlib.suppress(psutil.Error, IndexError):
            if self._family[0].status() == psutil.STATUS_STOPPED:
                return BotError("killed", "its process was stopped")
        fault = faults.too_slow(seconds)
        if self._is_program:
            return BotError(fault.reason, f"{fault} (does it flush each line?)")
        native.ask_for_stack(self.pid)
        native.wait([self._child.output], [], 0.2)
        time.sleep(0.02)  # for the rest of the stack trace
        return fault

    def _check_memory(self, *, is_clock_stopped: bool = False) -> None:
        """Measuring exactly slows the bot, so while its clock runs that only confirms a fault."""
        now = time.monotonic()
        if self._baseline is None or now - self._measured_at < _MEASURE_EVERY:
            return
        if now - self._listed_at > _LIST_FAMILY_EVERY:
            self._list_family()
        ceiling = self._baseline + self._allowed_bytes
        is_due = is_clock_stopped and now - self._measured_exactly_at > _MEASURE_EXACTLY_EVERY
        if (is_due or self._measure() > ceiling) and self._measure_exactly() > ceiling:
            raise faults.too_large(int(self._allowed_megabytes))

    def _list_family(self) -> None:
        self._family[1:] = native.descendants(self.pid)
        self._listed_at = time.monotonic()

    def _measure(self) -> int:
        """The bytes in use, less what the children shared at the last exact measurement."""
        try:
            size = self._resident_bytes()
        except (psutil.Error, OSError):
            size = 0
        for process in self._family[1:]:
            with contextlib.suppress(psutil.Error, OSError):
                size += max(process.memory_info().rss - self._shared.get(process, 0), 0)
        self._measured_at = time.monotonic()
        return size

    def _measure_exactly(self) -> int:
        """The bytes in use, counting only a child's private pages, since it may be a fork.

        This takes 18 ms per gigabyte. macOS denies access, so there a child counts in full.
        """
        self._shared = {child: _shared_bytes(child) for child in self._family[1:]}
        self._measured_exactly_at = time.monotonic()
        return self._measure()


def _shared_bytes(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error, OSError):
        memory = process.memory_full_info()
        return int(memory.rss - memory.uss)
    return 0

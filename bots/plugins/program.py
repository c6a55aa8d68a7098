"""Bots that are programs in any language."""

import contextlib
import logging
import math
import os
import selectors
import subprocess
from typing import TYPE_CHECKING

from bots.plugins import faults, protocol
from bots.plugins.faults import BotError
from bots.plugins.sources import Loaded, Program
from bots.processes.group import GuardedProcess, WakingClock
from potion_ai.errors import quote
from potion_ai.moves import Move
from potion_ai.rules import Rules

if TYPE_CHECKING:
    from potion_ai import Position

START_SECONDS = 20.0
_TICK = 0.05

log = logging.getLogger("potion.program")


class Session:
    """One run of a program. Any fault ends it."""

    def __init__(self, program: Program) -> None:
        pipe = subprocess.PIPE
        try:
            self._child = GuardedProcess(
                program.command, cwd=program.folder, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0
            )
        except OSError as error:
            raise BotError("exit", f"it cannot be started: {error.strerror}") from None
        self.process = process = self._child.process
        assert process.stdin and process.stdout and process.stderr
        self._input, self._output, self._errors = (
            stream.fileno() for stream in (process.stdin, process.stdout, process.stderr)
        )
        for descriptor in (self._input, self._output, self._errors):
            os.set_blocking(descriptor, False)
        self._replies = protocol.Replies()
        self._tail = b""
        self._was_asked = False
        self.printed = 0
        self.is_stopped = False

    def ask(self, lines: str, seconds: float) -> str:
        """Send `lines` and wait for one reply."""
        clock, unsent = WakingClock(), lines.encode()
        if self._was_asked:  # a program may say that it is ready before it is greeted
            self._read()
            if stray := self._replies.next():
                raise BotError("nonsense", f"it said {quote(stray)} unasked; start remarks with #")
        self._was_asked = True
        with selectors.DefaultSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            selector.register(self._errors, selectors.EVENT_READ)
            while not self.is_stopped:
                with contextlib.suppress(BlockingIOError, BrokenPipeError):
                    unsent = unsent[os.write(self._input, unsent) :] if unsent else unsent
                status = self._child.poll()
                selector.select(_TICK if status is None else 0)
                for descriptor in self._read() & selector.get_map().keys():
                    selector.unregister(descriptor)
                if reply := self._replies.next():
                    return reply
                if status is not None:
                    raise faults.fault_of_exit(status)
                if clock.read() > seconds:
                    fault = faults.too_slow(seconds)
                    raise BotError(fault.reason, f"{fault} (does it flush each line?)")
        raise BotError("killed", "it was stopped")

    def fail(self, fault: BotError) -> BotError:
        """End the program, and add its last output to the fault."""
        with contextlib.suppress(BotError):
            self._read()
        self.end()
        return faults.with_output(fault, self._tail)

    def end(self) -> None:
        self._child.end()

    def _read(self) -> set[int]:
        """Take in what the program has printed; return the streams that have ended."""
        ended = set()
        for descriptor in (self._output, self._errors):
            try:
                data = os.read(descriptor, 1 << 16)
            except BlockingIOError:
                continue
            if not data:
                ended.add(descriptor)
            elif descriptor == self._output:
                self._replies.feed(data)
            else:
                log.info("%s", data.decode(errors="replace").rstrip())
            self._tail = (self._tail + data)[-faults.MAX_DETAIL :]
            self.printed += len(data)
        if self.printed > faults.MAX_OUTPUT:
            raise faults.flooded()
        return ended


class _Launcher:
    """Keeps a program running from one game to the next, and starts it again after a fault."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._session: Session | None = None
        self.version = ""

    def session(self) -> Session:
        if self._session is None or self._session.process.poll() is not None:
            files = self._program.files_digest()
            session = Session(self._program)
            try:
                stated = protocol.version_in(session.ask(protocol.GREETING, START_SECONDS))
            except BotError as fault:
                raise session.fail(fault) from None
            version = f"{stated} {files}".strip()
            if self.version not in ("", version):
                raise faults.ChangedError(f"its version was {self.version} and is now {version}")
            self._session, self.version = session, version
        return self._session


class ProgramBot:
    """A program in one game. It ends when nothing refers to it, or on `stop`."""

    def __init__(self, launcher: _Launcher, seed: int) -> None:
        self._launcher, self._seed = launcher, seed
        self._session = launcher.session()
        self._session.printed = 0
        self._rules: Rules | None = None
        self._clock_line, self._seconds = "", math.inf

    @property
    def pid(self) -> int:
        return self._session.process.pid

    def set_clock(self, move: float, game: float | None, increment: float) -> None:
        self._clock_line, self._seconds = protocol.clock_line(move, game, increment), move

    def choose(self, position: "Position") -> Move:
        if self._session.process.returncode is not None:
            self._session, self._rules = self._launcher.session(), None
        lines = self._clock_line + protocol.move_lines(position)
        if position.rules != self._rules:
            self._rules = position.rules
            lines = protocol.game_lines(self._seed, position.rules) + lines
        try:
            return faults.legal_move(self._session.ask(lines, self._seconds), position)
        except BotError as fault:
            raise self._session.fail(fault) from None

    def stop(self) -> None:
        """From any thread: end the program. A `choose` that is waiting raises."""
        self._session.is_stopped = True
        self._session.process.kill()


def load_program(program: Program) -> Loaded:
    launcher = _Launcher(program)
    launcher.session()
    return Loaded(lambda seed: ProgramBot(launcher, seed), launcher.version, program.files)

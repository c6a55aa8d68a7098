"""Hosting a Python class. `class_server` is the other end."""

import json
import os
import pickle
from pathlib import Path
from typing import TYPE_CHECKING

from bots.external import faults
from bots.external.faults import BotError
from bots.external.host import Host
from bots.external.identity import Identity
from bots.external.session import Session
from bots.processes.child import Start, WorkerError, command_starter, python_command
from bots.processes.link import HELLO
from bots.specs.sources import Installed, PythonFile
from potion_ai.errors import quote
from potion_ai.internal import engine_state
from potion_ai.moves import Move
from potion_ai.rules.house_rules import Rules

if TYPE_CHECKING:
    from potion_ai import Position

_STARTUP_SECONDS = 600.0  # for Python and the engine, which may have to compile
_HAS_EARLY_MOVES = os.name == "posix"  # their notes need a pipe that never splits a short write


class ClassHost(Host):
    def __init__(
        self,
        source: PythonFile | Installed,
        memory_limit: float,
        identity: Identity | None,
        start: Start | None,
    ) -> None:
        super().__init__(memory_limit, identity)
        self._source = source
        self._starter = start or command_starter(python_command("bots.external.class_server"))
        self._asked = 0
        self._process_rules: Rules | None = None  # the process keeps them from game to game
        self._seconds_left = 0.0  # of the time from question to answer, not yet charged to a move

    @property
    def _folder(self) -> Path:
        return Path.cwd()

    def _start(self) -> Session:
        self._process_rules = None
        return Session(self._starter, self._memory_limit)

    def _load(self, session: Session) -> Identity:
        try:
            while session.ask(b"", _STARTUP_SECONDS) != HELLO.decode().strip():
                pass
            self._ask(session, _STARTUP_SECONDS, "warm up")
        except BotError as fault:  # none of the bot's code has run
            if fault.reason == "killed":
                raise
            raise WorkerError(f"a process for a bot cannot be started: {fault}") from None
        session.begin_loading()
        version, folder, files = json.loads(
            self._ask(session, self.load_seconds, "load", self._source)
        )
        return Identity(version, Path(folder), files)

    def _begin_game(self, session: Session) -> bool:
        try:
            if self._ask(session, self.load_seconds, "clear") != "ready":
                return False
        except BotError:  # the fault belongs to the last game, which is over
            return False
        session.reset_memory_baseline()
        self._ask(session, self.load_seconds, "game", self._seed)
        return True

    def _ask_move(self, session: Session, position: "Position", new_rules: Rules | None) -> Move:
        if self._answer is None:
            self._answer = self._ask_turn(session, position)
        if session.early_moves:
            reply, self.last_move_seconds, output = session.early_moves.popleft()
            self._earlier_output += output
        else:
            answer, self._answer = self._answer, None
            if isinstance(answer, BotError):
                raise answer
            reply, self.last_move_seconds = answer, self._seconds_left
        self._seconds_left = max(self._seconds_left - self.last_move_seconds, 0.0)
        try:
            check = faults.bare_move if self.plays_whole_turns else faults.legal_move
            return check(reply, position)
        except BotError as fault:
            raise session.with_output(fault) from None

    def _ask_turn(self, session: Session, position: "Position") -> str | BotError:
        """Ask for a move. A fault is returned, because early moves may have come before it."""
        rules = None if position.rules is self._process_rules else position.rules
        self._process_rules = position.rules
        is_turn = self.plays_whole_turns and _HAS_EARLY_MOVES
        question = "move", engine_state(position), rules, self._clock, is_turn
        try:
            return self._ask(session, self.move_seconds, *question, is_turn=is_turn)
        except BotError as fault:
            self._process_rules = None
            return fault
        finally:
            self._seconds_left = session.answer_seconds

    def _ask(
        self, session: Session, seconds: float, *question: object, is_turn: bool = False
    ) -> str:
        """Send a numbered question, and return the answer, which must start with that number."""
        self._asked += 1
        line = session.ask(pickle.dumps((self._asked, seconds, *question)), seconds, is_turn)
        number, _, answer = line.partition(" ")
        fault = faults.decode_fault(line) if answer.startswith("!") else None
        if number != str(self._asked):
            stray = BotError("nonsense", f"it wrote {quote(line)} into the pipe for its answers")
            raise session.fail(fault or stray)
        if fault:
            # The process is kept, so that a bot that often raises is not reloaded every time.
            raise session.fail(fault) if fault.reason == "memory" else session.with_output(fault)
        return answer

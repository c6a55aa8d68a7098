"""Hosting a Python class. `class_server` is the other end."""

import json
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

    @property
    def _folder(self) -> Path:
        return Path.cwd()

    def _start(self) -> Session:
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
        question = "move", engine_state(position), new_rules, self._clock
        reply = self._ask(session, self.move_seconds, *question)
        try:
            return faults.legal_move(reply, position)
        except BotError as fault:
            raise session.with_output(fault) from None

    def _ask(self, session: Session, seconds: float, *question: object) -> str:
        """Send a numbered question, and return the answer, which must start with that number."""
        self._asked += 1
        line = session.ask(pickle.dumps((self._asked, seconds, *question)), seconds)
        number, _, answer = line.partition(" ")
        fault = faults.decode_fault(line) if answer.startswith("!") else None
        if number != str(self._asked):
            stray = BotError("nonsense", f"it wrote {quote(line)} into the pipe for its answers")
            raise session.fail(fault or stray)
        if fault:
            # The process is kept, so that a bot that often raises is not reloaded every time.
            raise session.fail(fault) if fault.reason == "memory" else session.with_output(fault)
        return answer

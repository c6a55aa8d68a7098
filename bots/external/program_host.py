"""Hosting a program in any language, by the line protocol."""

import errno
from pathlib import Path
from typing import TYPE_CHECKING

from bots.external import faults, protocol
from bots.external.faults import BotError
from bots.external.host import Host
from bots.external.identity import Identity
from bots.external.session import Session
from bots.processes.child import command_starter
from bots.specs.sources import Program
from potion_ai.moves import Move
from potion_ai.rules.house_rules import Rules
from potion_ai.support.digests import digests

if TYPE_CHECKING:
    from potion_ai import Position

_RESOURCE_ERRORS = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)


class ProgramHost(Host):
    def __init__(self, program: Program, memory_limit: float, identity: Identity | None) -> None:
        super().__init__(memory_limit, identity)
        self._program = program

    @property
    def _folder(self) -> Path:
        return self._program.folder

    def _start(self) -> Session:
        start = command_starter(self._program.runnable, self._folder)
        try:
            return Session(start, self._memory_limit, is_program=True)
        except OSError as error:
            if error.errno in _RESOURCE_ERRORS:
                raise
            raise BotError("exit", self._program.why_not_started(error)) from None

    def _load(self, session: Session) -> Identity:
        session.begin_loading()
        reply = session.ask(protocol.GREETING.encode(), self.load_seconds)
        try:
            version = f"{protocol.parse_ready(reply)} {self._program.code_digest}".strip()
        except BotError as fault:
            raise session.fail(fault) from None
        return Identity(version, self._folder, digests(self._folder, self._program.code_files))

    def _begin_game(self, session: Session) -> bool:
        return True  # the `game` line is sent with the first move

    def _ask_move(self, session: Session, position: "Position", new_rules: Rules | None) -> Move:
        lines = protocol.game_lines(self._seed, new_rules) if new_rules else ""
        lines += protocol.clock_line(*self._clock) if self._clock else ""
        reply = session.ask((lines + protocol.move_lines(position)).encode(), self.move_seconds)
        self.last_move_seconds = session.answer_seconds
        try:
            return faults.legal_move(reply, position)
        except BotError as fault:
            raise session.fail(fault) from None  # later lines could be taken for later answers


class ProgramBot(ProgramHost):
    """A program as `create_bot` returns it. After a fault, the next `choose` restarts it."""

    def choose(self, position: "Position") -> Move:
        if not (self._is_stopped or (self._session and not self._session.fault)):
            self.new_game(self._seed)
        return super().choose(position)

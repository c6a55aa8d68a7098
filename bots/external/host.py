"""Running an external bot in a process of its own, which is reused from game to game.

The process is given only its own seed and the positions. It runs with the user's permissions.
"""

import math
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING

from bots.external import faults
from bots.external.faults import BotError, ChangedError
from bots.external.identity import Identity
from bots.external.opened_files import Opened
from bots.external.protocol import read_thought
from bots.external.session import Session
from potion_ai.moves import Move
from potion_ai.rules.house_rules import Rules

if TYPE_CHECKING:
    from potion_ai import Position

LOAD_SECONDS = 20.0

Clock = tuple[float, float | None, float]  # seconds: for this move, for the game, and the increment


class Host(ABC):
    """A `Bot` once `new_game` is called. After a fault, `new_game` restarts its process."""

    def __init__(self, memory_limit: float, identity: Identity | None) -> None:
        self.identity = identity  # once known, every later start must match it
        self.move_seconds = math.inf
        self.load_seconds = LOAD_SECONDS
        self.last_move_seconds = 0.0  # the bot's own time for its last move, without our checks
        # If set, a class may make several moves for one question. The caller must then play each
        # move before it asks for the next, keep the clock unchanged, and reject illegal moves.
        self.plays_whole_turns = False
        self._memory_limit = memory_limit
        self._session: Session | None = None
        self._seed = 0
        self._rules: Rules | None = None  # the rules last sent to the bot in this game
        self._clock: Clock | None = None
        self._is_stopped = False
        self._answer: str | BotError | None = None  # waits here until the early moves are played
        self._earlier_output = b""
        self._earlier_opened: list[Opened] = []

    @property
    def pid(self) -> int | None:
        return self._session.pid if self._session else None

    @property
    def has_remarks(self) -> bool:
        """Whether `take_output` or `take_thought` would return anything."""
        session = self._session if self._answer is None else None
        return bool(self._earlier_output or (session and session.has_remarks))

    @property
    def fault(self) -> BotError | None:
        """The fault that ended the bot's process, if any, whether or not it was the bot's turn."""
        if self._session:
            self._session.inspect()
        return self._session.fault if self._session else None

    def new_game(self, seed: int) -> None:
        self._seed, self._rules, self._answer = seed, None, None
        try:
            if not (
                self._session and self._session.begin_game() and self._begin_game(self._session)
            ):
                self._restart()
        except BotError as fault:
            raise faults.with_folder(fault, self._folder) from None

    def set_clock(self, move: float, game: float | None, increment: float) -> None:
        """Set the time limit of the next move, which is also sent to the bot."""
        self._clock, self.move_seconds = (move, game, increment), move

    def choose(self, position: "Position") -> Move:
        if self._session is None:
            raise BotError("exit", "it is not running")
        new_rules = None if position.rules is self._rules else position.rules
        if new_rules is not None and new_rules == self._rules:
            new_rules = None
        self._rules = position.rules
        try:
            return self._ask_move(self._session, position, new_rules)
        except BotError as fault:
            raise faults.with_folder(fault, self._folder) from None

    def pause(self) -> None:
        if self._session:
            self._session.pause()

    def private_bytes(self) -> int:
        """About how much memory `stop` would free."""
        return self._session.private_bytes() if self._session else 0

    def take_output(self) -> bytes:
        earlier, self._earlier_output = self._earlier_output, b""
        if self._session and self._answer is None:
            return earlier + self._session.take_output()
        return earlier

    def take_opened(self) -> list[Opened]:
        """The files that the bot has opened since the last call, except its own code."""
        lines = self._session.take_opened() if self._session else []
        opened, self._earlier_opened = [*self._earlier_opened, *map(Opened.parse, lines)], []
        code = self.identity.files if self.identity else {}
        return [each for each in opened if each and each.key.removeprefix("./") not in code]

    def take_thought(self) -> tuple[float | None, tuple[Move, ...]]:
        """The value and the expected line that the bot gave with its last move."""
        words = self._session.take_thought() if self._session and self._answer is None else ""
        return read_thought(words) if words else (None, ())

    def with_output(self, fault: BotError) -> BotError:
        """Add the bot's last output to a fault that the caller found."""
        return self._session.with_output(fault) if self._session else fault

    def stop(self) -> None:
        """Kill the bot's processes, and allow no restart. Any thread may call this."""
        self._is_stopped = True
        if self._session:
            self._session.stop()

    def _restart(self) -> None:
        if self._session:
            self._session.stop()
        self._earlier_output, self._earlier_opened = self.take_output(), self.take_opened()
        self._session = None
        try:
            self._session = session = self._start()
            if self._is_stopped:
                session.stop()
            found = self._load(session)
        except BotError as fault:
            if self._session:
                self._session.stop()
            # A bot that fails to load because it is being edited or rebuilt must not forfeit.
            if self.identity and (names := self.identity.edited_files()):
                raise ChangedError(f"{', '.join(names)} is not as it was") from None
            if self.identity and not self._session:
                raise ChangedError(str(fault)) from None
            raise
        if self.identity and (change := self.identity.change_to(found)):
            session.stop()
            raise ChangedError(change)
        self.identity = found
        session.begin_game()
        if not self._begin_game(session):
            raise session.fail(BotError("exit", "it ended as its game began"))

    @property
    @abstractmethod
    def _folder(self) -> Path:
        """The bot's working folder."""

    @abstractmethod
    def _start(self) -> Session: ...

    @abstractmethod
    def _load(self, session: Session) -> Identity: ...

    @abstractmethod
    def _begin_game(self, session: Session) -> bool:
        """Begin a game in a loaded process. Return False if a new process is needed."""

    @abstractmethod
    def _ask_move(
        self, session: Session, position: "Position", new_rules: Rules | None
    ) -> Move: ...

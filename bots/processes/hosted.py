"""A user's bot in a process of its own, where it can harm nothing and can always be ended.

The parent sends a line for each position, and the child answers with a move or with a fault.
"""

import base64
import os
import pickle
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from bots.plugins import faults
from bots.plugins.faults import BotError
from bots.plugins.program import START_SECONDS, Session
from bots.plugins.sources import Program, Source
from potion_ai.moves import Move

if TYPE_CHECKING:
    from potion_ai import Position


class HostedBot:
    """Loads the bot at its first move. After a fault or `stop`, nothing of it is left running."""

    def __init__(self, source: Source, seed: int, seconds: float) -> None:
        self._session = Session(Program((sys.executable, "-P", "-m", __name__), Path(), ""))
        self._unloaded: tuple[Source, int] | None = (source, seed)
        self._seconds = seconds
        self._asking = threading.Lock()

    def choose(self, position: "Position") -> Move:
        with self._asking:
            if self._session.is_stopped:
                raise BotError("killed", "it was stopped")
            try:
                if self._unloaded:
                    self._ask((*self._unloaded, position), max(START_SECONDS, self._seconds))
                    self._unloaded = None
                return faults.legal_move(self._ask(position, self._seconds), position)
            except BotError as fault:
                self._session.is_stopped = True
                raise self._session.fail(fault) from None

    def stop(self) -> None:
        """From any thread: end the bot and all that it started."""
        self._session.is_stopped = True
        with self._asking:
            self._session.end()

    def _ask(self, question: object, seconds: float) -> str:
        line = base64.b64encode(pickle.dumps(question)).decode()
        reply = self._session.ask(f"{line}\n", seconds)
        if reply.startswith("!"):
            raise BotError(reply[1:], f"Fault: {reply[1:]}")  # type: ignore[arg-type]
        return reply


def _serve() -> None:
    # The bot gets standard streams of its own, so that its printing cannot pass for an answer.
    questions, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    asked = (pickle.loads(base64.b64decode(line)) for line in questions)
    try:
        source, seed, _ = next(asked)  # unpickling a position has loaded the engine
        bot = source.load().build(seed)
        print("ready", file=answers)
        for position in asked:
            print(faults.legal_move(bot.choose(position), position), file=answers)
    except BaseException as error:
        fault = faults.fault_of(error)
        print(fault.detail, file=sys.stderr, flush=True)
        print(f"!{fault.reason}", file=answers)


if __name__ == "__main__":
    _serve()

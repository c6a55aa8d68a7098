"""What a bot can do wrong, and how that is told."""

import reprlib
import signal
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from potion_ai.errors import InputError, NotationError, quote
from potion_ai.moves import Move

if TYPE_CHECKING:
    from potion_ai import Position

MAX_DETAIL = 4000  # characters kept of a traceback, and of a bot's last output
MAX_OUTPUT = 1 << 20  # bytes that a bot may print in one game

Reason = Literal[
    "exception", "exit", "crash", "killed", "timeout", "clock", "nonsense", "illegal move",
    "memory", "output flood",
]  # fmt: skip

_OWN_FOLDERS = tuple(
    f"{Path(__file__).parents[2] / package}/" for package in ("bots/plugins", "tournaments")
)
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT")


class BotError(InputError):
    """A bot failed. In a tournament that costs it the game."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return self.detail


class ChangedError(InputError):
    """A bot's code is no longer the code that played its earlier games."""


def fault_of(error: BaseException) -> BotError:
    """The fault that an exception out of a bot's code stands for."""
    if isinstance(error, BotError):
        return error
    report = traceback.TracebackException.from_exception(error, limit=-30)
    report.stack[:] = [
        frame for frame in report.stack if not frame.filename.startswith(_OWN_FOLDERS)
    ]
    text = shorten("".join(report.format()).rstrip())
    if isinstance(error, MemoryError):
        return BotError("memory", text)
    return BotError("exit" if isinstance(error, SystemExit) else "exception", text)


def fault_of_exit(status: int) -> BotError:
    """The fault that a process's exit status stands for. `killed` is probably not the bot's."""
    number = -status if status < 0 else status - 128  # a shell adds 128 to its child's signal
    if not 0 < number < 32:
        return BotError("exit", f"its process exited with status {status}")
    name = signal.Signals(number).name
    if name in _FROM_OUTSIDE:
        return BotError("killed", f"its process was killed by {name}")
    return BotError("crash", f"its process crashed with {name}")


def too_slow(seconds: float) -> BotError:
    return BotError("timeout", f"it gave no answer within {seconds:.3g} s")


def too_large(megabytes: int) -> BotError:
    return BotError("memory", f"it grew by more than {megabytes:,} MB in one game")


def flooded() -> BotError:
    return BotError("output flood", f"it printed more than {MAX_OUTPUT:,} bytes in one game")


def with_output(fault: BotError, output: bytes) -> BotError:
    """The fault, followed by the last of what the bot printed."""
    text = output[-MAX_DETAIL:].decode(errors="replace").strip()
    return BotError(fault.reason, f"{fault.detail}\nLast output:\n{text}") if text else fault


def legal_move(reply: object, position: "Position") -> Move:
    """The legal move that a bot's reply names."""
    if not isinstance(reply, Move | str):
        raise BotError("nonsense", f"it returned {_shown(reply)}, not a move or its text")
    try:
        move = Move.parse(reply)
    except NotationError as error:
        raise BotError("nonsense", f"its answer {error}") from None
    try:
        if move.drawn_marbles or move.drawn_cards:
            raise InputError(f"{quote(move)} names a draw; a bot answers a bare end")
        position.with_draw(move, _AnyDraw())  # type: ignore[arg-type]
    except InputError as error:
        raise BotError("illegal move", f"{error}\nPosition: {position}") from None
    return move.bare


def shorten(text: str) -> str:
    """At most `MAX_DETAIL` characters, from both ends, that can be stored as UTF-8."""
    half = MAX_DETAIL // 2
    text = text if len(text) <= MAX_DETAIL else f"{text[:half]}\n…\n{text[3 - half :]}"
    return text.encode(errors="replace").decode()


class _AnyDraw:
    """Stands in for a generator, so that checking a move leaves the bots' `random` untouched."""

    def random(self) -> float:
        return 0.5


def _shown(reply: object) -> str:
    try:
        return shorten(reprlib.repr(reply))
    except Exception:
        return f"a {type(reply).__name__}"

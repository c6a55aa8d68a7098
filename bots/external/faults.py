"""The faults of a bot, their messages, and the check of a bot's reply."""

import contextlib
import json
import os
import re
import reprlib
import traceback
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from bots.processes.child import describe_exit
from potion_ai.errors import InputError, NotationError, quote
from potion_ai.internal import engine_code, engine_legal_codes
from potion_ai.moves import Candidate, Move

if TYPE_CHECKING:
    from potion_ai import Position

MAX_DETAIL = 4000  # characters kept of a traceback, and of what a bot prints in one move
MAX_OUTPUT = 1 << 20  # bytes that a bot may print in one game
MEMORY_LIMIT = 2048  # megabytes by which a bot may grow in one game, unless a run sets its own

Reason = Literal[
    "exception", "exit", "crash", "killed", "timeout", "clock", "nonsense", "illegal move",
    "memory", "output flood",
]  # fmt: skip

_OWN_FOLDERS = tuple(
    f"{Path(__file__).parents[1] / part}{os.sep}" for part in ("external", "processes")
)
_MISSING_FILE = re.compile("no such file|FileNotFound|ENOENT|cannot find the (file|path)", re.I)


class BotError(InputError):
    """A bot failed. In a tournament that costs it the game."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def __str__(self) -> str:
        return self.detail


class ChangedError(InputError):
    """A bot's code is no longer the code that played its earlier games."""


def changed_error(name: str, how: str) -> ChangedError:
    return ChangedError(
        f"the bot {quote(name, 200)} has changed during the run ({how}). "
        "The same command carries on with it as a new version"
    )


def fault_from_exception(error: BaseException) -> BotError:
    """The fault for an exception in a bot's code. The traceback leaves out our own frames."""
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


def fault_from_exit(status: int) -> BotError:
    return BotError(*describe_exit(status))


def encode_fault(fault: BotError) -> str:
    """The answer by which a class's process reports a fault."""
    return f"!{json.dumps([fault.reason, fault.detail])}"


def decode_fault(line: str) -> BotError | None:
    with contextlib.suppress(ValueError, TypeError, RecursionError):
        reason, detail = json.loads(line.partition(" !")[2])
        if reason in get_args(Reason):
            return BotError(reason, shorten(str(detail)))
    return None


def too_slow(seconds: float) -> BotError:
    return BotError("timeout", f"it gave no answer within {seconds:.3g} s")


def too_large(megabytes: int) -> BotError:
    return BotError("memory", f"it grew by more than {megabytes:,} MB in one game")


def too_much_output() -> BotError:
    return BotError("output flood", f"it printed more than {MAX_OUTPUT:,} bytes in one game")


def with_folder(fault: BotError, folder: Path) -> BotError:
    """The fault, with the bot's working folder added if the fault is about a missing file."""
    if not _MISSING_FILE.search(fault.detail):
        return fault
    hint = f"The bot runs in the folder {folder}, and looks for its files from there."
    return BotError(fault.reason, f"{fault.detail}\n{hint}")


def parse_reply(reply: object) -> Move:
    """The move that a bot's reply names."""
    reply = reply.move if isinstance(reply, Candidate) else reply
    if not isinstance(reply, (Move, str)):
        raise BotError("nonsense", f"it returned {_safe_repr(reply)}, not a move or its text")
    try:
        return Move.parse(reply)
    except NotationError as error:
        raise BotError("nonsense", f"its answer {error}") from None


def bare_move(reply: object, position: "Position") -> Move:
    """The move that a bot's reply names. It has no draw, but may be illegal."""
    move = parse_reply(reply)
    if move.drawn_marbles or move.drawn_cards:
        raise illegal_move(f"{quote(move)} names a draw; a bot answers a bare end", position)
    return move


def legal_move(reply: object, position: "Position") -> Move:
    """The legal move that a bot's reply names."""
    move = bare_move(reply, position)
    try:
        if engine_code(move) not in engine_legal_codes(position):
            position.after(move)  # raises the reason
    except InputError as error:
        raise illegal_move(str(error), position) from None
    return move


def illegal_move(reason: str, position: "Position") -> BotError:
    return BotError("illegal move", f"{reason}\nPosition: {position}")


def shorten(text: str) -> str:
    """Cut the middle out of a long text, and replace what UTF-8 cannot encode."""
    half = MAX_DETAIL // 2
    text = text if len(text) <= MAX_DETAIL else f"{text[:half]}\n…\n{text[3 - half :]}"
    return text.encode(errors="replace").decode()


def _safe_repr(reply: object) -> str:
    try:
        return shorten(reprlib.repr(reply))
    except Exception:
        return f"a {type(reply).__name__}"

"""The moves that a quick class makes before it answers, so that a turn takes only one question.

The bot's process notes each early move in its output pipe, between what the bot prints. So the host
learns of the move even if the bot then crashes or hangs, and knows which move printed what. The
last move of the turn, or the first slow one, is the answer. The referee checks all of them.
"""

import re
from typing import NamedTuple

MAX_EARLY_MOVES = 16  # for one question
EARLY_SECONDS = 0.001  # a move that ends later than this after the question is the answer

_NOTE = re.compile(rb"\0<potion move> (\w{1,8}) (\d{1,4})\n")


class EarlyMove(NamedTuple):
    text: str
    seconds: float
    output: bytes  # what the bot printed during this move


def note_move(text: str, seconds: float) -> bytes:
    return f"\0<potion move> {text} {int(seconds * 1e6)}\n".encode()


def split_notes(data: bytes, limit: int) -> tuple[list[tuple[bytes, str, float]], bytes]:
    """Return up to `limit` notes as (earlier output, move, seconds), and the output after them."""
    notes: list[tuple[bytes, str, float]] = []
    start = 0
    while len(notes) < limit and (found := _NOTE.search(data, start)):
        seconds = min(int(found[2]) / 1e6, EARLY_SECONDS)
        notes.append((data[start : found.start()], found[1].decode(), seconds))
        start = found.end()
    return notes, data[start:]

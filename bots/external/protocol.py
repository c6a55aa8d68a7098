"""The line protocol that a program speaks; docs/reference/external-bots.md describes it."""

import contextlib
import functools
import re
from typing import TYPE_CHECKING

from bots.external.faults import BotError
from potion_ai.errors import quote
from potion_ai.moves import Candidate, Move
from potion_ai.rules.cards import needs_as_letters
from potion_ai.rules.house_rules import Rules
from potion_ai.rules.seat_bonuses import BONUS_LIMITS, by_seat
from potion_ai.rules.stored_rules import rule_pairs, stored_rules

if TYPE_CHECKING:
    from potion_ai import Position

GREETING = "potion 1\n"
MAX_LINE = 1000  # bytes in a reply
MAX_THOUGHT_MOVES = 16

_THOUGHT = re.compile(r"#\s*think\s+(.*)", re.IGNORECASE)
_OPENED = re.compile(rb"^# opened (.*)\n", re.MULTILINE)


def game_lines(seed: int, rules: Rules) -> str:
    """The lines sent before a game's first move. The seed is cut to fit a 32-bit integer."""
    return f"game {seed % 2**31}\n{_rule_lines(rules)}"


def clock_line(move: float, game: float | None, increment: float) -> str:
    return f"clock {move:.3f} {'-' if game is None else f'{game:.3f}'} {increment:.3f}\n"


def move_lines(position: "Position") -> str:
    return f"position {position}\ngo {' '.join(map(str, position.legal_moves()))}\n"


def parse_ready(reply: str) -> str:
    """The version, if any, that a program states in its answer to the greeting."""
    word, *version = reply.split(maxsplit=1)
    if word.lower() != "ready":
        raise BotError("nonsense", f'it answered {quote(reply)} to "potion 1"; expected "ready"')
    return "".join(version)[:80]


def thought_line(candidate: Candidate) -> str:
    """The `# think` line for a class's candidate, or "" if its value or line is invalid."""
    with contextlib.suppress(TypeError, ValueError):
        line = " ".join(str(Move.parse(move)) for move in candidate.line[:MAX_THOUGHT_MOVES])
        return f"# think {float(candidate.value)} {line}\n"
    return ""


def read_thought(words: str) -> tuple[float | None, tuple[Move, ...]]:
    """The value, if it is from 0 to 1, and as many of the moves after it as can be read."""
    first, *rest = words.split() or [""]
    value, line = None, []
    with contextlib.suppress(ValueError):
        value = float(first) if 0 <= float(first) <= 1 else None
        for word in rest[:MAX_THOUGHT_MOVES]:
            line.append(Move.parse(word))
    return value, tuple(line)


class Replies:
    """Splits a bot's output into replies. Blank lines and lines that start with # are skipped."""

    def __init__(self, longest: int = MAX_LINE) -> None:
        self._pending = bytearray()
        self._longest = longest
        self.thought = ""  # the words of the latest `# think` line
        self._opened: list[bytes] = []

    def feed(self, data: bytes) -> None:
        self._pending += data

    def take_opened(self) -> list[str]:
        """The `# opened` lines of a hosted class, including those after its last answer."""
        lines, self._opened = [*self._opened, *_OPENED.findall(self._pending)], []
        return [line.decode(errors="replace") for line in lines]

    def next(self) -> str | None:
        """The next complete reply, if one has arrived."""
        while self._pending:
            end = self._pending.find(b"\n")
            line = self._pending[: end if end >= 0 else None]
            text = line.decode(errors="replace").removeprefix("\ufeff").strip()
            is_reply = bool(text) and not text.startswith("#")
            if is_reply and len(line) > self._longest:
                raise BotError(
                    "nonsense", f"its answer {quote(text)} is over {self._longest:,} bytes"
                )
            if end < 0:
                return None
            del self._pending[: end + 1]
            if is_reply:
                return text
            if thought := _THOUGHT.fullmatch(text[:MAX_LINE]):
                self.thought = thought[1]
            elif line.startswith(b"# opened "):
                self._opened.append(bytes(line[len(b"# opened ") :]))
        return None


@functools.lru_cache(maxsize=4)
def _rule_lines(rules: Rules) -> str:
    stored = stored_rules(rules)
    stored |= {
        key: by_seat(getattr(rules, key), rules.players) for key in BONUS_LIMITS if key in stored
    }
    lines = [" ".join(["rules", *rule_pairs(stored)])]
    for number, card in enumerate(rules.deck, 1):
        lines.append(f"card {number} {needs_as_letters(card)} {card.points} {card.stars}")
    return "\n".join(lines) + "\n"

"""`Move` and its notation, and `Candidate`, a move with the value that a search gave it."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from potion_ai.engine.constants import BREW_MOVE, END_MOVE, MAX_CARDS
from potion_ai.errors import NotationError, quote
from potion_ai.support.typed_input import normalize_input

TRACK_LETTERS = "abcdefgh"
MAX_MOVE_LENGTH = 300

_TAKE = re.compile(r"([a-h][1-9])([a-h][1-9])?")
_BREW = re.compile(r"brew([0-9]{1,3})")
_END = re.compile(r"end(?::([rbgyp]+|-)(?::([0-9]{1,3}(?:,[0-9]{1,3})*|-))?)?")


class Spot(NamedTuple):
    """Where a marble lies. Both count from 0, so `c1` is `Spot(2, 0)`."""

    track: int
    place: int

    def __str__(self) -> str:
        return f"{TRACK_LETTERS[self.track]}{self.place + 1}"


@dataclass(frozen=True, slots=True, repr=False)
class Move:
    """A take, a brew or the end of a turn. Get one from `Move.parse` or from a position."""

    _text: str
    _code: int = field(compare=False)
    drawn_marbles: str = field(default="", compare=False)
    drawn_cards: tuple[int, ...] = field(default=(), compare=False)

    @staticmethod
    def parse(text: "str | Move") -> "Move":
        """Read `a1c3`, `a1`, `brew17`, `end` or `end:RGBY:12`, in any letter case."""
        if isinstance(text, Move):
            return text
        if not isinstance(text, str) or len(text) > MAX_MOVE_LENGTH:
            raise _unreadable(text)
        return _parse(text)

    @property
    def kind(self) -> Literal["take", "brew", "end"]:
        return "take" if self._code < BREW_MOVE else "brew" if self._code < END_MOVE else "end"

    @property
    def spots(self) -> tuple[Spot, ...]:
        """The marbles of a take."""
        return _spots(self._code) if self.kind == "take" else ()

    @property
    def card(self) -> int | None:
        """The number of the card that a brew makes."""
        return self._code - BREW_MOVE + 1 if self.kind == "brew" else None

    @property
    def bare(self) -> "Move":
        """The player's decision, without what was drawn."""
        return move_of(self._code)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Move.parse({self._text!r})"


@functools.cache
def move_of(code: int) -> Move:
    """The move that has this engine code."""
    if code < BREW_MOVE:
        return Move("".join(map(str, _spots(code))), code)
    return Move("end" if code == END_MOVE else f"brew{code - BREW_MOVE + 1}", code)


def end_with(marbles: str, cards: tuple[int, ...]) -> Move:
    """The end of a turn with what it drew, each in the order drawn."""
    if not marbles and not cards:
        return move_of(END_MOVE)
    text = f"end:{marbles or '-'}:{','.join(map(str, cards)) or '-'}"
    return Move(text, END_MOVE, marbles, cards)


def _spots(code: int) -> tuple[Spot, ...]:
    return tuple(Spot(*divmod(spot, 16)) for spot in dict.fromkeys(divmod(code, 128)))


@functools.lru_cache(maxsize=4096)
def _parse(text: str) -> Move:
    word = normalize_input(text).strip().lower()
    if found := _TAKE.fullmatch(word):
        if found[1] == found[2]:
            raise NotationError(f"{quote(text)} names the same marble twice")
        names = filter(None, found.groups())
        spots = [16 * TRACK_LETTERS.index(name[0]) + int(name[1]) - 1 for name in names]
        return move_of(min(spots) << 7 | max(spots))
    if found := _BREW.fullmatch(word):
        return move_of(BREW_MOVE + _card_number(found[1], text) - 1)
    if found := _END.fullmatch(word):
        marbles, cards = ((part or "").strip("-") for part in found.groups())
        numbers = tuple(_card_number(card, text) for card in cards.split(",") if card)
        return end_with(marbles.upper(), numbers)
    raise _unreadable(text)


def _card_number(digits: str, text: str) -> int:
    if not 1 <= int(digits) <= MAX_CARDS:
        raise NotationError(f"{quote(text)}: cards are numbered from 1 to at most {MAX_CARDS}")
    return int(digits)


def _unreadable(text: object) -> NotationError:
    return NotationError(
        f"{quote(text)} is not a move (moves look like a1c3, a1, brew17, end or end:RGBY:12)"
    )


_LineSource = tuple[Move, ...] | Callable[[Move], tuple[Move, ...]]


class _LazyLine:
    """The field `Candidate.line`. It may be given as a function, which is called on first read."""

    def __get__(self, owner: "Candidate | None", kind: type) -> tuple[Move, ...]:
        if owner is None:
            return ()
        line: _LineSource = vars(owner)["line"]
        if callable(line):
            line = vars(owner)["line"] = line(owner.move)
        return line

    def __set__(self, owner: "Candidate", line: _LineSource) -> None:
        vars(owner)["line"] = line


@dataclass(frozen=True, init=False)
class Candidate:
    """A move with the value that a search gave it."""

    move: Move
    value: float  # the mover's winning chances after it, 0 to 1; a shared win counts in part
    error: float = 0.0  # the standard error of `value` that sampling causes, where it is known
    line: _LazyLine = _LazyLine()  # the expected play, this move first, up to the first draw

    def __init__(
        self, move: Move, value: float, error: float = 0.0, line: _LineSource = ()
    ) -> None:
        # The generated `__init__` of a frozen class takes several times as long as a quick search.
        fields = self.__dict__
        fields["move"] = move
        fields["value"] = value
        fields["error"] = error
        fields["line"] = line

    def __reduce__(self) -> tuple[object, ...]:
        return Candidate, (self.move, self.value, self.error, self.line)

"""What the rest of the product expects of a player, and of an evaluator of positions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from potion_ai.moves import Move

if TYPE_CHECKING:
    from potion_ai.position import Position


@runtime_checkable
class Bot(Protocol):
    """Anything that chooses moves."""

    def choose(self, position: "Position") -> Move | str:
        """A legal move or its text; `end` stays bare."""


Line = tuple[Move, ...] | Callable[[Move], tuple[Move, ...]]


class _Deferred:
    """A field that may be given as a function of the move, called when it is first read."""

    def __get__(self, owner: "Candidate | None", kind: type) -> tuple[Move, ...]:
        if owner is None:
            return ()
        line: Line = vars(owner)["line"]
        if callable(line):
            line = vars(owner)["line"] = line(owner.move)
        return line

    def __set__(self, owner: "Candidate", line: Line) -> None:
        vars(owner)["line"] = line


@dataclass(frozen=True, init=False)
class Candidate:
    """A move and what a search thinks of it."""

    move: Move
    value: float  # the mover's winning chances after it, 0 to 1; a shared win counts in part
    error: float = 0.0  # the standard error of `value` that sampling causes, where it is known
    line: _Deferred = _Deferred()  # the expected play, this move first, up to the first draw

    def __init__(self, move: Move, value: float, error: float = 0.0, line: Line = ()) -> None:
        # The one that a frozen class is given would take several times as long as a quick search.
        fields = self.__dict__
        fields["move"] = move
        fields["value"] = value
        fields["error"] = error
        fields["line"] = line

    def __reduce__(self) -> tuple[object, ...]:
        return Candidate, (self.move, self.value, self.error, self.line)


class Evaluator(Protocol):
    """For reviews: it gives every move the same effort, not only the promising ones."""

    def candidates(self, position: "Position") -> list[Candidate]:
        """Every legal move, best first. An `end` is valued over all that it could draw."""

    def chances(self, position: "Position") -> list[float]:
        """Each seat's winning chances, which add up to 1. Exact once the game is over."""

    def chances_before_draw(self, position: "Position") -> list[float]:
        """The mean of `chances` over what `end` could draw here, without bias."""

    def quick_chances(self, position: "Position") -> list[float]:
        """A rougher estimate, for thousands of positions."""

    def reply(self, position: "Position") -> Move:
        """A good move, found quickly."""

    def stop(self) -> None:
        """From any thread: make this search and every later one return at once."""

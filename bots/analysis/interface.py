"""What a review asks of an analyzer of positions."""

from typing import TYPE_CHECKING, Protocol

from potion_ai.moves import Candidate, Move

if TYPE_CHECKING:
    from potion_ai.position import Position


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

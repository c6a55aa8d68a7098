"""The interface of the analyzer, which values moves and positions for hints, reviews and luck.

`potion --help` imports this module, so the implementation and Numba are imported only on use.
"""

import functools
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from potion_ai import Candidate, Move, Position

_REVISION = 2  # raise it whenever the analyzer's answers change, to invalidate cached reviews


class Analyzer(Protocol):
    """Unlike a bot, an analyzer searches every move equally. Use one analyzer per thread."""

    def candidates(self, position: "Position") -> "list[Candidate]":
        """Every legal move, best first. An `end` is valued over all that it could draw."""

    def chances(self, position: "Position") -> list[float]:
        """Each seat's winning chances, which add up to 1. They are exact once the game is over."""

    def chances_before_draw(self, position: "Position") -> list[float]:
        """An unbiased estimate of the mean of `chances` over what `end` could draw here."""

    def quick_chances(self, position: "Position") -> list[float]:
        """A rougher estimate than `chances`, quick enough for thousands of positions."""

    def reply(self, position: "Position") -> "Move":
        """A good move, found quickly."""

    def stop(self) -> None:
        """Make the current search and all later ones return at once. Any thread may call this."""


def create_analyzer(effort: float = 1.0, seed: int = 0) -> Analyzer:
    """Create an analyzer whose answers depend only on the position, `effort` and `seed`."""
    from bots.analysis.search_analyzer import SearchAnalyzer

    return SearchAnalyzer(effort, seed)


@functools.cache
def analyzer_version() -> str:
    """A string that changes whenever the analyzer's answers may change."""
    from bots.evaluation.weights import SHIPPED, weights_digest

    return f"{_REVISION}-{weights_digest(SHIPPED)}"

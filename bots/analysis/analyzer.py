"""The interface and settings of the analyzer, which values moves for hints, reviews and luck.

`potion --help` imports this module, so the implementation and Numba are imported only on use.
"""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from potion_ai.errors import InputError

if TYPE_CHECKING:
    from potion_ai import Candidate, Move, Position

_REVISION = 3  # raise it whenever the analyzer's answers change, to invalidate cached reviews
LEAST_EFFORT, MOST_EFFORT = 0.01, 10_000
ROLLOUT_BOT = "champion:depth=1"
ROLLOUT_GAMES = 2000
REVIEW_ROLLOUTS = 500  # games for each move of a decision in a review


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


def lead_for(bot: str) -> str | None:
    """The stronger bot that plays a rollout up to the first draw. Only the default bot has one."""
    return "champion:sims=1500" if bot == ROLLOUT_BOT else None


@dataclass(frozen=True)
class Method:
    """How games are reviewed. The same method always gives the same review."""

    effort: float = 1.0
    seed: int = 0
    rollouts: int = 0  # games for each move of a close or costly decision
    bot: str = ROLLOUT_BOT  # the bot that plays the rollouts

    def __post_init__(self) -> None:
        if not LEAST_EFFORT <= self.effort <= MOST_EFFORT:
            raise InputError(
                f"effort must be from {LEAST_EFFORT} to {MOST_EFFORT:,}, not {self.effort:g}"
            )

    @property
    def key(self) -> tuple[object, ...]:
        """The part of a cache key that identifies this method."""
        from bots.specs.parsing import built_in  # imported here to keep `potion --help` quick

        bot = built_in(self.bot) if self.rollouts else None
        rolled = (self.rollouts, bot.settings, bot.version, lead_for(self.bot)) if bot else ()
        return analyzer_version(), float(self.effort), self.seed, *rolled

    def analyzer(self) -> Analyzer:
        """Create an analyzer with this method's effort and seed."""
        return create_analyzer(self.effort, self.seed)

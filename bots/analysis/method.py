"""The settings of a review, and the defaults for rollouts. `potion --help` imports this module."""

from dataclasses import dataclass

from bots.analysis.analyzer import Analyzer, analyzer_version, create_analyzer
from potion_ai.errors import InputError

LEAST_EFFORT, MOST_EFFORT = 0.01, 10_000
ROLLOUT_BOT = "champion:depth=1"
ROLLOUT_GAMES = 2000
REVIEW_ROLLOUTS = 500  # games for each move of a decision in a review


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

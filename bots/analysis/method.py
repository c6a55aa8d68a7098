"""The settings of the analyzer. `potion --help` imports them, so they must not load Numba."""

import functools
from dataclasses import dataclass
from numbers import Real

from potion_ai.errors import InputError, quote

_REVISION = 4  # raise it whenever the analyzer's answers change, to invalidate cached reviews
LEAST_EFFORT, MOST_EFFORT = 0.01, 10_000
ROLLOUT_BOT = "champion:depth=1"
ROLLOUT_GAMES = 2000
REVIEW_ROLLOUTS = 500  # the least games for each move of a costly decision, with `--rollout`


@functools.cache
def analyzer_version() -> str:
    """A string that changes whenever the analyzer's answers may change."""
    from bots.evaluation.weights import SHIPPED, weights_digest

    return f"{_REVISION}-{weights_digest(SHIPPED)}"


@dataclass(frozen=True)
class Method:
    """How positions and games are analyzed. The same method always gives the same answers."""

    effort: float = 1.0
    seed: int = 0
    rollouts: int = 0  # if set, every costly decision gets this many games for each move
    bot: str = ROLLOUT_BOT  # the bot that plays the rollouts

    def __post_init__(self) -> None:
        if not isinstance(self.effort, Real):
            raise InputError(f"effort must be a number, not {quote(self.effort)}")
        if not LEAST_EFFORT <= self.effort <= MOST_EFFORT:
            raise InputError(
                f"effort must be from {LEAST_EFFORT} to {MOST_EFFORT:,}, not {self.effort:g}"
            )

    @property
    def key(self) -> tuple[object, ...]:
        """The part of a cache key that identifies this method."""
        from bots.specs.parsing import built_in

        bot = built_in(self.bot) if self.rollouts else None
        rolled = (self.rollouts, self.bot, bot.settings, bot.version) if bot else ()
        return analyzer_version(), float(self.effort), self.seed, *rolled

"""How games are reviewed: which evaluator, at what effort, from what seed."""

import functools
from dataclasses import dataclass

from bots.analysis.defaults import ROLLOUT_BOT, lead_for
from bots.analysis.interface import Evaluator
from bots.analysis.luck import BySeat, par_chances
from bots.specs.parsing import built_in
from potion_ai.errors import InputError
from potion_ai.rules.house_rules import Rules

LEAST_EFFORT, MOST_EFFORT = 0.01, 10_000


@dataclass(frozen=True)
class Method:
    """The same method gives the same review."""

    effort: float = 1.0
    seed: int = 0
    rollouts: int = 0  # games for each move of a close or costly decision
    bot: str = ROLLOUT_BOT  # who plays them

    def __post_init__(self) -> None:
        if not LEAST_EFFORT <= self.effort <= MOST_EFFORT:
            raise InputError(
                f"effort must be from {LEAST_EFFORT} to {MOST_EFFORT:,}, not {self.effort:g}"
            )

    @property
    def key(self) -> tuple[object, ...]:
        """Tells apart the cached results of different methods."""
        bot = built_in(self.bot) if self.rollouts else None
        rolled = (self.rollouts, bot.settings, bot.version, lead_for(self.bot)) if bot else ()
        return _evaluator_version(), float(self.effort), self.seed, *rolled

    def evaluator(self) -> Evaluator:
        """A new one: an evaluator serves one thread, and stays stopped once it is stopped."""
        from bots.analysis.analyzer import create_evaluator

        return create_evaluator(self.effort, self.seed)


@functools.lru_cache(maxsize=16)
def par_of(rules: Rules) -> BySeat:
    """Each seat's chances before the deal, by the quick estimate, which knows no effort."""
    return par_chances(rules, Method().evaluator())


@functools.cache
def _evaluator_version() -> str:
    from bots.analysis.analyzer import evaluator_version

    return evaluator_version()

"""`create_bot`: from a spec to a bot that plays in the caller's process."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bots.specs.parsing import parse_spec
from bots.specs.sources import BUILT_IN_EVENT, BuiltIn, Source
from potion_ai.errors import InputError, quote
from potion_ai.support.seeds import checked_seed

if TYPE_CHECKING:
    from potion_ai.game import Bot


def create_bot(
    spec: str, seed: int | None = None, *, evaluator: Callable[[Any], Any] | None = None
) -> "Bot":
    """The bot that a spec names: `greedy`, `mcts:sims=1000`, `my_bot.py:MyBot`, `exec:./my-bot`.

    With `sims` or `depth`, the same seed gives the same moves. A user's bot runs its own code here.
    `evaluator` is a function of the observation, for a built-in search to use in place of its own.
    """
    source, seed = parse_spec(spec).source, checked_seed(seed)
    if isinstance(source, BuiltIn):
        sys.audit(BUILT_IN_EVENT, source.kind)  # a bot that uses it changes when it does
    if evaluator is not None:
        return _with_evaluator(source, seed, evaluator)
    if isinstance(source, BuiltIn):
        return source.build(seed)
    from bots.external.hosting import build_here

    return build_here(source, seed)


def _with_evaluator(source: Source, seed: int, evaluator: Callable[[Any], Any]) -> "Bot":
    from bots.players.own_evaluator import OwnEvaluator
    from bots.players.searcher import Searcher

    if isinstance(source, BuiltIn) and source.options.get("leaves") != "playouts":
        bot = source.build(seed)
        if isinstance(bot, Searcher) and bot.address:
            return OwnEvaluator(bot, evaluator)
    raise InputError(
        "an evaluator goes into greedy, expectimax, mcts or champion, on one thread and without "
        f"playouts, not into {quote(source.settings)}"
    )

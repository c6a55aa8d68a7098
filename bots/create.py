"""`create_bot`: building a bot from a spec, to play in the caller's process.

The imports inside functions keep Numba out of programs that only use external bots.
"""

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

    With `sims` or `depth`, the same seed gives the same moves. An external bot's code runs in this
    process. `evaluator` is a function of the observation, which replaces a built-in search's own
    evaluation.
    """
    source, seed = parse_spec(spec).source, checked_seed(seed)
    if isinstance(source, BuiltIn):
        sys.audit(BUILT_IN_EVENT, source.kind)  # lets an external bot's version include this bot's
    if evaluator is not None:
        return _with_evaluator(source, seed, evaluator)
    if isinstance(source, BuiltIn):
        return source.build(seed)
    from bots.external.hosting import build_here

    return build_here(source, seed)


def _with_evaluator(source: Source, seed: int, evaluator: Callable[[Any], Any]) -> "Bot":
    from bots.players.custom_evaluator_bot import CustomEvaluatorBot
    from bots.players.searcher import Searcher

    if isinstance(source, BuiltIn) and source.options.get("leaves") != "playouts":
        bot = source.build(seed)
        if isinstance(bot, Searcher) and bot.address:
            return CustomEvaluatorBot(bot, evaluator)
    raise InputError(
        "an evaluator goes into greedy, expectimax, mcts or champion, on one thread and without "
        f"playouts, not into {quote(source.settings)}"
    )

"""The luck of a draw, for an onlooker of the compiled game loop."""

from bots.evaluation.evaluate import evaluate
from bots.evaluation.values import plus
from bots.evaluation.weights import SHIPPED, load_weights
from bots.play.loop import AFTER_DRAW
from bots.players.compiled import CompiledBot
from bots.search.context import use_sample
from bots.search.player import Player
from bots.search.turns import is_last_full_turn
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.compiler.structs import clone
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.outcomes import count_outcomes, script_outcome
from potion_ai.engine.turn import play

_SAMPLES = 16


def onlooker() -> CompiledBot:
    bot = CompiledBot(look_on, load_weights(SHIPPED))
    bot._search["samples"] = _SAMPLES
    return bot


@entry
def look_on(player: Player) -> int:
    """After a draw, the chances; before it, minus their mean over draws. 0 if nothing is drawn.

    The mean is over every draw, or over samples that know nothing of the real one. Either way the
    two add up to zero on average, however good the network is.
    """
    state, search, rules = player.position, player.search, player.search.rules
    values = (0.0, 0.0, 0.0, 0.0)
    if player.task == AFTER_DRAW:
        values = evaluate(state, rules, search.evaluation)
    else:
        outcomes = count_outcomes(state, rules)
        if outcomes == 1 or is_last_full_turn(state, rules):
            return 0
        for number in range(min(outcomes, search.samples)):
            probability = 1 / search.samples
            if outcomes > search.samples:
                use_sample(search, state, number)
            else:
                probability = script_outcome(state, rules, search.chance, number)
            if probability > 0:
                after = clone(state)
                play(after, rules, search.chance, END_MOVE)
                values = plus(values, evaluate(after, rules, search.evaluation), -probability)
    for seat in range(4):
        player.ranking.values[seat] = values[seat]
    return 1

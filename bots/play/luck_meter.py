"""The luck meter: a player without a seat, which measures each draw in the compiled game loop."""

from bots.evaluation.static_eval import static_eval
from bots.evaluation.values import ZEROS, add_scaled
from bots.evaluation.weights import SHIPPED, load_weights
from bots.play.loop import AFTER_DRAW
from bots.players.compiled import CompiledBot
from bots.search.draws import count_draws, evaluate_draw, select_draw
from bots.search.player import Player
from bots.search.turns import is_last_full_turn
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.compiler.structs import clone

_SAMPLES = 16


def create_luck_meter() -> CompiledBot:
    bot = CompiledBot(luck_meter_entry, load_weights(SHIPPED))
    bot.search["samples"] = _SAMPLES
    return bot


@entry
def luck_meter_entry(player: Player) -> int:
    """Write one of the two terms of a draw's luck into the ranking. Return 0 if there is no draw.

    After the draw, the term is the winning chances. Before it, the term is minus their mean over
    all draws, or over samples that are independent of the real draw. So the two terms add up to
    zero on average, however inaccurate the network is.
    """
    state, search, rules = player.position, player.search, player.search.rules
    values = ZEROS
    if player.task == AFTER_DRAW:
        values = static_eval(state, rules, search.evaluation)
    else:
        draws, samples = count_draws(state, search, search.samples, search.samples)
        if draws == 1 or is_last_full_turn(state, rules):
            return 0
        for number in range(draws):
            probability = select_draw(state, search, number, samples)
            if probability > 0:
                values = add_scaled(values, evaluate_draw(clone(state), search), -probability)
    for seat in range(4):
        player.ranking.values[seat] = values[seat]
    return 1

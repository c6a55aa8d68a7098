"""Rollouts of slightly random play, so that no result rests on a single line.

Each move is drawn from a softmax of the moves' values: those of the search's tree while the game is
still in it, and after that those of the network. The luck of every draw and of every random choice
is subtracted from the result. That leaves its mean unchanged, and removes most of its variance.
"""

import math

from bots.evaluation.keys import state_key
from bots.evaluation.values import ZEROS, Values, add_scaled, shares
from bots.search.choices import list_choices
from bots.search.context import UNLIMITED, Search, start_budget, use_shared_sample
from bots.search.draws import count_draws, evaluate_draw, select_draw
from bots.search.mcts_root import UNCERTAINTY_PENALTY
from bots.search.player import NO_MOVE, player_at
from bots.search.tree import Edges, Nodes, slot_of
from bots.search.turns import is_last_full_turn, turn_value
from potion_ai.engine.bits import word
from potion_ai.engine.chance import Chance, local_chance, random_below, seed_chance
from potion_ai.engine.compiler.jit import Floats, kernel, long_entry, routine
from potion_ai.engine.compiler.structs import Struct, clone, field, local
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.legal import MAX_MOVES, local_moves
from potion_ai.engine.state import MAX_SEATS, OVER, State
from potion_ai.engine.turn import leaders, play

_TEMPERATURE = 0.01  # in an even game, a move that is this much worse is e times rarer
_COLDEST = 0.15  # the share of that temperature that remains in a decided game
_TRUSTED_VISITS = 12  # a node of the tree with fewer visits does not guide the play
_BASELINE_DRAWS = 12
_TURNS_PER_GAME = 1 << 13  # an upper bound, which gives each turn of each game its own samples
_RESOLUTION = 1 << 30


class _Choices(Struct):
    values: list[float] = field("f4", MAX_MOVES * MAX_SEATS)
    weights: list[float] = field("f8", MAX_MOVES)


_local_choices = local(_Choices)


@long_entry
def play_softly(
    address: int, nodes: Nodes, edges: Edges, first_move: int, first_game: int, results: Floats
) -> None:
    """Play from the player's position, and write four results for each game.

    A game's number determines its random streams, so that the games of two moves can be paired.
    """
    player, rng = player_at(address), local_chance()
    search, rules = player.search, player.search.rules
    for game in range(len(results) // MAX_SEATS):
        if search.stopped:
            return
        start_budget(search, UNLIMITED, UNLIMITED)
        series = (first_game + game) * _TURNS_PER_GAME
        use_shared_sample(search, series, 0)
        seed_chance(rng, search.chance.marble_stream, 0)
        state, move, luck = clone(player.position), first_move, ZEROS
        while state.phase != OVER:
            if move == NO_MOVE:
                luck = add_scaled(luck, _choose(state, search, nodes, edges, rng), 1.0)
                move = search.best_move
            if move == END_MOVE:
                series += 1
                luck = add_scaled(luck, _end_turn(state, search, series), 1.0)
            else:
                play(state, rules, search.chance, move)
            move = word(NO_MOVE)
        result = add_scaled(shares(leaders(state, rules)), luck, -1.0)
        for seat in range(MAX_SEATS):
            results[MAX_SEATS * game + seat] = result[seat]


@routine
def _choose(state: State, search: Search, nodes: Nodes, edges: Edges, rng: Chance) -> Values:
    """Leave a move in `search.best_move`. Return its values minus the mean over the choices."""
    listed, choices = local_moves(), _local_choices()
    list_choices(state, search.rules, listed)
    if listed.size == 1:
        search.best_move = listed.moves[0]
        return ZEROS
    node = nodes[slot_of(nodes, state_key(state, search.rules))]
    is_in_tree, best = node.visits >= _TRUSTED_VISITS and node.size == listed.size, -1.0
    for index in range(listed.size):
        values = turn_value(state, search, listed.moves[index])
        merit = values[state.mover]
        if merit == 1:
            search.best_move = listed.moves[index]
            return ZEROS
        if is_in_tree:
            edge = edges[node.first + index]
            merit = edge.mean - UNCERTAINTY_PENALTY * edge.spread
        for seat in range(MAX_SEATS):
            choices.values[MAX_SEATS * index + seat] = values[seat]
        choices.weights[index], best = merit, max(best, merit)
    heat, total = _compiled_temperature(best), 0.0
    for index in range(listed.size):
        choices.weights[index] = math.exp((choices.weights[index] - best) / heat)
        total += choices.weights[index]
    left, chosen, mean = random_below(rng, _RESOLUTION) * total / _RESOLUTION, 0, ZEROS
    for index in range(listed.size):
        chosen = index if left >= 0 else chosen
        left -= choices.weights[index]
        mean = add_scaled(mean, _values_of(choices, index), choices.weights[index] / total)
    search.best_move = listed.moves[chosen]
    return add_scaled(_values_of(choices, chosen), mean, -1.0)


def temperature_at(chance: float) -> float:
    """The softmax temperature for a player with this winning chance."""
    return _TEMPERATURE * math.sqrt(max(4 * chance * (1 - chance), _COLDEST * _COLDEST))


_compiled_temperature = kernel(temperature_at)


@kernel
def _values_of(choices: _Choices, index: int) -> Values:
    values, at = choices.values, MAX_SEATS * index
    return values[at] + 0.0, values[at + 1] + 0.0, values[at + 2] + 0.0, values[at + 3] + 0.0


@routine
def _end_turn(state: State, search: Search, series: int) -> Values:
    """Play the `end`. Return the luck of its draw, against the mean over other draws."""
    draws, samples = count_draws(state, search, _BASELINE_DRAWS, _BASELINE_DRAWS)
    if draws == 1 or is_last_full_turn(state, search.rules):
        use_shared_sample(search, series, 0)
        play(state, search.rules, search.chance, END_MOVE)
        return ZEROS
    luck = ZEROS
    for number in range(draws):
        probability = select_draw(state, search, number, samples)
        if samples:
            use_shared_sample(search, series, 1 + number)
        if probability > 0:
            luck = add_scaled(luck, evaluate_draw(clone(state), search), -probability)
    use_shared_sample(search, series, 0)
    return add_scaled(luck, evaluate_draw(state, search), 1.0)

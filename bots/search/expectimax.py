"""Expectimax over whole turns, for two to four players.

Every node returns the values of all seats, and each mover maximises its own. `alpha` and `beta`
bound the mover's value. At or below `alpha`, the mover already has a better option. At or above
`beta`, the previous player has one. With two players this is alpha-beta pruning. With more, only
the previous player's bound holds (because the values add up to 1), so `alpha` is reset at each
turn. Chance nodes are pruned by Ballard's Star1.
"""

from bots.evaluation.keys import state_key
from bots.evaluation.static_eval import static_eval
from bots.evaluation.values import ZEROS, Values, add_scaled, bound_for, shares, to_chances
from bots.search.choices import list_choices
from bots.search.context import Search, count_position, use_sample
from bots.search.draws import count_draws, evaluate_draw, select_draw
from bots.search.player import NO_MOVE
from bots.search.transpositions import (
    AT_LEAST,
    AT_MOST,
    EXACT,
    SOLVED,
    Table,
    allows_cutoff,
    entry_for,
    store_result,
    stored_values,
)
from bots.search.turns import is_last_full_turn, prefetch_turns, turn_value
from potion_ai.engine.bits import word
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, clone, field, local
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.legal import MAX_MOVES, Moves, local_moves
from potion_ai.engine.state import BREW, OVER, State
from potion_ai.engine.turn import brewable, leaders, play

LOWEST, HIGHEST = -1.0, 2.0  # a window that cuts nothing off
_WIDE_BREWS = 6  # with more cards than this to brew, a deep search keeps the two best moves


class _TurnValues(Struct):
    values: list[float] = field("f4", MAX_MOVES)


_local_turn_values = local(_TurnValues)


@routine
def value_of(
    state: State, search: Search, table: Table, move: int, depth: int, alpha: float, beta: float
) -> Values:
    """Each seat's value after `move`, searching `depth` turns. `NO_MOVE` values the position."""
    if move == NO_MOVE:
        return _decision_node(state, search, table, depth, alpha, beta)
    if (
        depth == 1
        or state.phase > OVER
        or (move == END_MOVE and is_last_full_turn(state, search.rules))
    ):
        return turn_value(state, search, move)
    if move == END_MOVE:
        return _chance_node(state, search, table, depth, alpha, beta)
    after = clone(state)
    play(after, search.rules, search.chance, move)
    if after.phase == OVER:
        return shares(leaders(after, search.rules))
    only = NO_MOVE if brewable(after, search.rules) else END_MOVE
    return value_of(after, search, table, only, depth, alpha, beta)


@kernel
def _decision_node(
    state: State, search: Search, table: Table, depth: int, alpha: float, beta: float
) -> Values:
    # 1. Stop if the budget is spent, or if this position is known.
    mover = state.mover
    if count_position(search):
        return ZEROS
    key = state_key(state, search.rules)
    stored = entry_for(table, key)
    if stored.key == key and allows_cutoff(stored, mover, depth, alpha, beta):
        search.estimates += stored.depth != SOLVED
        search.best_move = stored.move
        return stored_values(stored)

    # 2. Put the likely best moves first.
    estimates = search.estimates
    listed = local_moves()
    list_choices(state, search.rules, listed)
    prefetch_turns(state, search)
    if depth > 1:
        _order_moves(state, search, listed)
    if stored.key == key:
        _put_first(listed, stored.move)

    # 3. Search them, until one is so good that the player before would avoid this position.
    best, best_move = bound_for(mover, LOWEST), NO_MOVE
    for index in range(listed.size):
        move = word(listed.moves[index])
        to_beat = alpha if search.exhaustive else max(alpha, best[mover])
        values = value_of(state, search, table, move, depth, to_beat, beta)
        if search.spent:
            return ZEROS
        if values[mover] > best[mover]:
            best, best_move = values, move
            if best[mover] >= min(beta, 1.0):
                break

    # 4. Store the result. If it used no estimate, it is valid at every depth.
    bound = AT_LEAST if best[mover] >= beta else AT_MOST if best[mover] <= alpha else EXACT
    if best[mover] == 1.0:
        search.estimates = estimates  # only a forced win reaches 1
    store_result(
        stored, key, best, best_move, SOLVED if search.estimates == estimates else depth, bound
    )
    search.best_move = best_move
    return best


@kernel
def _chance_node(
    state: State, search: Search, table: Table, depth: int, alpha: float, beta: float
) -> Values:
    """The mean over what `end` draws: every draw if they are few, else samples."""
    rules, mover = search.rules, state.mover
    wanted = _samples_at(search, depth)
    draws, samples = count_draws(state, search, 2 * wanted, wanted)
    mean = _luck_of_samples(state, search, samples) if samples else ZEROS
    left = 1.0  # the probability of the draws that are still to be searched
    for number in range(draws):
        probability = select_draw(state, search, number, samples)
        if probability == 0:
            continue
        after = clone(state)
        play(after, rules, search.chance, END_MOVE)
        left = max(left - probability, 0.0)
        # This draw causes a cutoff if its value for the mover is at most `low` or at least `high`.
        low = (alpha - mean[mover] - left) / probability
        high = (beta - mean[mover]) / probability
        floor = 1 - high if rules.players == 2 else LOWEST
        values = value_of(after, search, table, word(NO_MOVE), depth - 1, floor, 1 - low)
        if search.spent:
            return ZEROS
        if values[after.mover] >= 1 - low:
            return bound_for(mover, alpha)
        if values[after.mover] <= floor:
            return bound_for(mover, beta)
        mean = add_scaled(mean, values, probability)
    return to_chances(mean, rules.players) if samples else _normalized(mean)


@kernel
def _samples_at(search: Search, depth: int) -> int:
    """Draws far from the root matter less, and get fewer samples."""
    return max(2, search.samples >> max(0, search.horizon - depth))


@routine
def _luck_of_samples(state: State, search: Search, samples: int) -> Values:
    """The static value minus the samples' mean value. Adding this cancels the samples' luck."""
    search.estimates += 1
    luck = static_eval(state, search.rules, search.evaluation)
    for number in range(samples):
        use_sample(search, state, number)
        luck = add_scaled(luck, evaluate_draw(clone(state), search), -1 / samples)
    return luck


@kernel
def _normalized(mean: Values) -> Values:
    """Undo the rounding of probabilities, so that a sure win is exactly 1."""
    whole = mean[0] + mean[1] + mean[2] + mean[3]
    return mean[0] / whole, mean[1] / whole, mean[2] / whole, mean[3] / whole


@routine
def _order_moves(state: State, search: Search, listed: Moves) -> None:
    """Sort moves by their best turn, and drop those that trail by more than the search's margin."""
    estimates = search.estimates
    turns = _local_turn_values()
    for index in range(listed.size):
        move = listed.moves[index]
        value = turn_value(state, search, move)[state.mover]
        while index > 0 and turns.values[index - 1] < value:
            turns.values[index] = turns.values[index - 1]
            listed.moves[index] = listed.moves[index - 1]
            index -= 1
        turns.values[index], listed.moves[index] = value, move
    size = listed.size
    while turns.values[listed.size - 1] < turns.values[0] - search.margin:
        listed.size -= 1
    if state.phase == BREW and size > _WIDE_BREWS + 1:
        listed.size = min(listed.size, 2)
    search.estimates = estimates + (listed.size < size)


@kernel
def _put_first(listed: Moves, move: int) -> None:
    for index in range(listed.size - 1, 0, -1):
        if listed.moves[index] == move:
            listed.moves[index], listed.moves[index - 1] = listed.moves[index - 1], move

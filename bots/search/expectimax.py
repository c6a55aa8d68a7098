"""Expectimax over whole turns, for two to four players.

Every node returns all seats' values, and each mover maximises its own. `alpha` and `beta` bound the
mover's value: at or under `alpha` it has something better already, at or over `beta` the player
before it has. With two players that is alpha-beta. With more, only the bound of the player just
before holds (the values add up to 1), so `alpha` starts anew with each turn. Chance nodes prune by
Ballard's Star1.
"""

from bots.evaluation.evaluate import evaluate
from bots.evaluation.keys import state_key
from bots.evaluation.values import Values, bound_for, plus, shares, to_chances
from bots.search.choices import list_choices
from bots.search.context import Search, spend, use_sample
from bots.search.draws import play_end
from bots.search.memory import (
    AT_LEAST,
    AT_MOST,
    EXACT,
    SOLVED,
    Memory,
    memo_for,
    remember,
    settles,
    stored_values,
)
from bots.search.player import NO_MOVE
from bots.search.turns import collect_turns, is_last_full_turn, turn_value
from potion_ai.engine.bits import word
from potion_ai.engine.compiler.jit import kernel, routine, step
from potion_ai.engine.compiler.structs import Struct, clone, field, local
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.legal import MAX_MOVES, Moves, local_moves
from potion_ai.engine.outcomes import count_outcomes, script_outcome
from potion_ai.engine.state import BREW, OVER, State
from potion_ai.engine.turn import brewable, leaders, play

LOWEST, HIGHEST = -1.0, 2.0  # a window that cuts nothing off
_NOTHING = (0.0, 0.0, 0.0, 0.0)
_WIDE_BREWS = 6  # with more cards than this to brew, a deep search follows only the best turn


class _Looks(Struct):
    values: list[float] = field("f4", MAX_MOVES)


_local_looks = local(_Looks)


@routine
def value_of(
    state: State, search: Search, memory: Memory, move: int, depth: int, alpha: float, beta: float
) -> Values:
    """The values of a move, or with `NO_MOVE` of the position, over `depth` turns from this one."""
    if move == NO_MOVE:
        return _decide(state, search, memory, depth, alpha, beta)
    if (
        depth == 1
        or state.phase > OVER
        or (move == END_MOVE and is_last_full_turn(state, search.rules))
    ):
        return turn_value(state, search, move)
    if move == END_MOVE:
        return _expect(state, search, memory, depth, alpha, beta)
    after = clone(state)
    play(after, search.rules, search.chance, move)
    if after.phase == OVER:
        return shares(leaders(after, search.rules))
    only = NO_MOVE if brewable(after, search.rules) else END_MOVE
    return value_of(after, search, memory, only, depth, alpha, beta)


@step
def _decide(
    state: State, search: Search, memory: Memory, depth: int, alpha: float, beta: float
) -> Values:
    # 1. Stop if the budget is spent, or if this position is known.
    mover = state.mover
    if spend(search):
        return _NOTHING
    key = state_key(state, search.rules)
    memo = memo_for(memory, key)
    if memo.key == key and settles(memo, mover, depth, alpha, beta):
        search.guesses += memo.depth != SOLVED
        search.best_move = memo.move
        return stored_values(memo)

    # 2. Put the likely best moves first.
    guesses = search.guesses
    listed = local_moves()
    list_choices(state, search.rules, listed)
    collect_turns(state, search)
    if depth > 1:
        _order(state, search, listed)
    if memo.key == key:
        _put_first(listed, memo.move)

    # 3. Search them, until one is so good that the player before would avoid this position.
    best, best_move = bound_for(mover, LOWEST), NO_MOVE
    for index in range(listed.size):
        move = word(listed.moves[index])
        to_beat = alpha if search.exhaustive else max(alpha, best[mover])
        values = value_of(state, search, memory, move, depth, to_beat, beta)
        if search.spent:
            return _NOTHING
        if values[mover] > best[mover]:
            best, best_move = values, move
            if best[mover] >= min(beta, 1.0):
                break

    # 4. Remember the result, for good if no estimate went into it.
    bound = AT_LEAST if best[mover] >= beta else AT_MOST if best[mover] <= alpha else EXACT
    if best[mover] == 1.0:
        search.guesses = guesses  # only a forced win reaches 1
    remember(memo, key, best, best_move, SOLVED if search.guesses == guesses else depth, bound)
    search.best_move = best_move
    return best


@step
def _expect(
    state: State, search: Search, memory: Memory, depth: int, alpha: float, beta: float
) -> Values:
    """The mean over what `end` draws: every draw if they are few, else samples."""
    rules, mover = search.rules, state.mover
    outcomes = count_outcomes(state, rules)
    samples = samples_at(search, depth)
    is_sampled = outcomes > 2 * samples
    mean = _luck_of_samples(state, search, samples) if is_sampled else _NOTHING
    left = 1.0  # the probability of the draws that are still to be searched
    for number in range(samples if is_sampled else outcomes):
        if is_sampled:
            use_sample(search, state, number)
            probability = 1 / samples
        else:
            probability = script_outcome(state, rules, search.chance, number)
            if probability == 0:
                continue
        after = clone(state)
        play(after, rules, search.chance, END_MOVE)
        left = max(left - probability, 0.0)
        # This draw settles it if its worth to the mover is at most `low`, or at least `high`.
        low = (alpha - mean[mover] - left) / probability
        high = (beta - mean[mover]) / probability
        floor = 1 - high if rules.players == 2 else LOWEST
        values = value_of(after, search, memory, word(NO_MOVE), depth - 1, floor, 1 - low)
        if search.spent:
            return _NOTHING
        if values[after.mover] >= 1 - low:
            return bound_for(mover, alpha)
        if values[after.mover] <= floor:
            return bound_for(mover, beta)
        mean = plus(mean, values, probability)
    return to_chances(mean, rules.players) if is_sampled else _tidied(mean)


@kernel
def samples_at(search: Search, depth: int) -> int:
    """Draws far from the root matter less, and get fewer samples."""
    return max(2, search.samples >> max(0, search.horizon - depth))


@routine
def _luck_of_samples(state: State, search: Search, samples: int) -> Values:
    """How much worse the samples look than all draws: added to their mean, it cancels luck."""
    search.guesses += 1
    luck = evaluate(state, search.rules, search.evaluation)
    for number in range(samples):
        use_sample(search, state, number)
        luck = plus(luck, play_end(clone(state), search), -1 / samples)
    return luck


@kernel
def _tidied(mean: Values) -> Values:
    """Undo the rounding of probabilities, so that a sure win is exactly 1."""
    whole = mean[0] + mean[1] + mean[2] + mean[3]
    return mean[0] / whole, mean[1] / whole, mean[2] / whole, mean[3] / whole


@routine
def _order(state: State, search: Search, listed: Moves) -> None:
    """Sort moves by their best turn, and drop those that trail by more than the search's margin."""
    guesses = search.guesses
    looks = _local_looks()
    for index in range(listed.size):
        move = listed.moves[index]
        value = turn_value(state, search, move)[state.mover]
        while index > 0 and looks.values[index - 1] < value:
            looks.values[index], listed.moves[index] = (
                looks.values[index - 1],
                listed.moves[index - 1],
            )
            index -= 1
        looks.values[index], listed.moves[index] = value, move
    size = listed.size
    while looks.values[listed.size - 1] < looks.values[0] - search.margin:
        listed.size -= 1
    if state.phase == BREW and size > _WIDE_BREWS + 1:
        listed.size = min(listed.size, 2)
    search.guesses = guesses + (listed.size < size)


@kernel
def _put_first(listed: Moves, move: int) -> None:
    for index in range(listed.size - 1, 0, -1):
        if listed.moves[index] == move:
            listed.moves[index], listed.moves[index - 1] = listed.moves[index - 1], move

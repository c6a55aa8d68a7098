"""The root of expectimax: iterative deepening, and the entries that bots call."""

from bots.evaluation.values import Values, plus
from bots.search.choices import list_choices, outcome_key
from bots.search.context import Search, use_sample
from bots.search.expectimax import HIGHEST, LOWEST, NO_MOVE, value_of
from bots.search.memory import Memory
from bots.search.turns import BREW_ORDERS, best_turn, turn_value
from potion_ai.engine.compiler.jit import entry, kernel, long_entry
from potion_ai.engine.compiler.structs import Struct, clone, field
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.legal import MAX_MOVES, local_moves
from potion_ai.engine.outcomes import count_outcomes, script_outcome
from potion_ai.engine.state import OVER, as_state
from potion_ai.engine.turn import play

MAX_DEPTH = 40


class Ranking(Struct):
    """The root's choices, best first."""

    size: int = field("i8")
    depth: int = field("i8")  # the deepest search that was finished
    solved: int = field("i8")
    moves: list[int] = field("i8", MAX_MOVES)
    values: list[float] = field("f8", MAX_MOVES)


@long_entry
def deepen(
    position: bytes, search: Search, memory: Memory, ranking: Ranking, depth: int, slack: float
) -> None:
    """Rank the choices, one turn deeper each time, up to `depth` or to the end of the budget.

    Values within `slack` of the best are true ones; the others are upper bounds.
    """
    state = as_state(position)
    listed = local_moves()
    list_choices(state, search.rules, listed)
    guesses = search.guesses
    ranking.size = listed.size
    for index in range(listed.size):
        move = listed.moves[index]
        _rank(ranking, index, move, turn_value(state, search, move)[state.mover])
    ranking.depth = 1
    search.guesses += search.overdue
    ranking.solved = search.guesses == guesses or ranking.values[0] == 1.0
    while ranking.depth < depth and not search.spent:
        if (slack < 1 and (ranking.size == 1 or ranking.solved)) or search.guesses == guesses:
            return
        guesses = search.guesses
        search.horizon = ranking.depth + 1
        for index in range(ranking.size):
            move = ranking.moves[index]
            alpha = ranking.values[0] - slack if index else LOWEST
            value = value_of(state, search, memory, move, search.horizon, alpha, HIGHEST)[
                state.mover
            ]
            if search.spent:
                return  # the moves so far include the last best one, so their order stands
            _rank(ranking, index, move, value)
        ranking.depth += 1
        ranking.solved = search.guesses == guesses or ranking.values[0] == 1.0


@kernel
def _rank(ranking: Ranking, index: int, move: int, value: float) -> None:
    """Sort a move in among the first `index`; of equals, the earlier stays ahead."""
    while index > 0 and ranking.values[index - 1] < value:
        ranking.moves[index] = ranking.moves[index - 1]
        ranking.values[index] = ranking.values[index - 1]
        index -= 1
    ranking.moves[index], ranking.values[index] = move, value


@long_entry
def greedy_move(position: bytes, search: Search) -> tuple[int, float]:
    """The first move of the best whole turn, and its value to the mover."""
    state = as_state(position)
    search.orders = BREW_ORDERS
    value = best_turn(state, search)[state.mover]
    return search.best_move, value


@long_entry
def look_ahead(position: bytes, search: Search, memory: Memory, depth: int) -> tuple[Values, int]:
    """All seats' values of a position `depth` turns ahead, and its best move."""
    state = as_state(position)
    if state.phase >= OVER or depth == 1:
        return best_turn(state, search), search.best_move
    return value_of(state, search, memory, NO_MOVE, depth, LOWEST, HIGHEST), search.best_move


@long_entry
def mean_over_draws(position: bytes, search: Search, samples: int) -> Values:
    """The mean of `best_turn` after `end`: over every draw, or `samples` if they are more."""
    state, rules = as_state(position), search.rules
    outcomes = count_outcomes(state, rules)
    mean = (0.0, 0.0, 0.0, 0.0)
    for number in range(min(outcomes, samples)):
        probability = 1 / samples
        if outcomes > samples:
            use_sample(search, state, number)
        else:
            probability = script_outcome(state, rules, search.chance, number)
        if probability > 0:
            after = clone(state)
            play(after, rules, search.chance, END_MOVE)
            mean = plus(mean, best_turn(after, search), probability)
    return mean


@entry
def take_key(position: bytes, search: Search, move: int) -> int:
    return outcome_key(as_state(position), search.rules, move)

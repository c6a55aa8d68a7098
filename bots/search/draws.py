"""The draws at a search's chance nodes: enumerating or sampling them, and measuring their luck.

Subtracting a sampled draw's luck from its value reduces the variance, so few samples are needed.
"""

import math

from bots.evaluation.static_eval import COLLECT, flush_batch, static_eval
from bots.evaluation.values import ZEROS, Values, add_scaled
from bots.search.context import Search, count_position, use_sample, use_shared_sample
from bots.search.turns import prefetch_turns
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import clone
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.outcomes import count_outcomes, script_outcome
from potion_ai.engine.state import State
from potion_ai.engine.turn import play

_WIDTH = 16  # a thorough search adds this many draws at a time
_BASELINE_DRAWS = 8  # draws that are only evaluated, at each visit
_BASELINE_CYCLE = 512  # then the baseline's draws repeat, and their values are cached


@kernel
def count_draws(
    state: State, search: Search, most_enumerated: int, samples: int
) -> tuple[int, int]:
    """Decide whether to enumerate the draws of an `end`, or to sample them if they are too many.

    Return the number of draws to try, and the `samples` for `select_draw`, which is 0 to enumerate.
    """
    outcomes = count_outcomes(state, search.rules)
    return (samples, samples) if outcomes > most_enumerated else (outcomes, 0)


@kernel
def select_draw(state: State, search: Search, number: int, samples: int) -> float:
    """Put one of the draws of `count_draws` into `search.chance`, and return its weight.

    A weight of 0 marks an impossible draw, which must not be played.
    """
    if samples:
        use_sample(search, state, number)
        return 1 / samples
    return script_outcome(state, search.rules, search.chance, number)


@kernel
def evaluate_draw(state: State, search: Search) -> Values:
    """Play the `end` with the draw that `search.chance` holds, and evaluate what follows."""
    play(state, search.rules, search.chance, END_MOVE)
    return static_eval(state, search.rules, search.evaluation)


@kernel
def sample_draw(state: State, search: Search, visit: int, is_thorough: bool) -> Values:
    """Play the `end` for this MCTS visit. Return its luck: the value after minus that before."""
    expected = static_eval(state, search.rules, search.evaluation)
    use_sample(search, state, sample_for(visit, _WIDTH if is_thorough else 1))
    return _luck_of_end(state, search, expected)


@routine
def sample_draw_with_baseline(state: State, search: Search, visit: int) -> Values:
    """Like `sample_draw`, but measure luck against the mean of other draws.

    The static value before a draw differs from the true mean after it by a few percent. With
    `sample_draw` that error stays however long the search runs. Here it averages out over the
    visits. All positions use the same draws.
    """
    hook = search.evaluation.hook
    if hook.works_in_batches:
        hook.task = COLLECT
        _mean_over_draws(state, search, visit)
        flush_batch(hook)
    expected = _mean_over_draws(state, search, visit)
    for _ in range(_BASELINE_DRAWS):
        count_position(search)
    use_shared_sample(search, 0, sample_for(visit, _WIDTH))
    return _luck_of_end(state, search, expected)


@routine
def _mean_over_draws(state: State, search: Search, visit: int) -> Values:
    mean = ZEROS
    for number in range(_BASELINE_DRAWS):
        use_shared_sample(search, 0, (visit * _BASELINE_DRAWS + number) % _BASELINE_CYCLE)
        mean = add_scaled(mean, evaluate_draw(clone(state), search), 1 / _BASELINE_DRAWS)
    return mean


@kernel
def _luck_of_end(state: State, search: Search, expected: Values) -> Values:
    play(state, search.rules, search.chance, END_MOVE)
    prefetch_turns(state, search)
    return add_scaled(static_eval(state, search.rules, search.evaluation), expected, -1.0)


@kernel
def sample_for(visit: int, width: int) -> int:
    """Progressive widening: after width × n² visits, each of width × n samples has n visits."""
    rounds = visit // width
    side = int(math.sqrt(rounds))
    return width * min(rounds - side * side, side) + visit % width

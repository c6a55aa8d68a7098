"""The draws that MCTS imagines, and their luck: taken off again, it lets a few samples go far."""

import math

from bots.evaluation.evaluate import evaluate
from bots.evaluation.plug import COLLECT, flush
from bots.evaluation.values import Values, plus
from bots.search.context import Search, spend, use_future, use_sample
from bots.search.turns import collect_turns
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import clone
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.state import State
from potion_ai.engine.turn import play

_WIDTH = 16  # a thorough search adds so many draws at a time
_GLANCES = 8  # draws that it only evaluates, at each visit
_MOST_GLANCES = 512  # after these they repeat, and the evaluation remembers them


@kernel
def play_end(state: State, search: Search) -> Values:
    """Play the `end` with the draw that `search.chance` holds, and evaluate what follows."""
    play(state, search.rules, search.chance, END_MOVE)
    return evaluate(state, search.rules, search.evaluation)


@kernel
def draw(state: State, search: Search, visit: int, is_thorough: bool) -> Values:
    """Play the `end` for this visit, and return how much better it looks than the position did."""
    expected = evaluate(state, search.rules, search.evaluation)
    use_sample(search, state, sample_for(visit, _WIDTH if is_thorough else 1))
    return _luck_of_end(state, search, expected)


@routine
def draw_against_others(state: State, search: Search, visit: int) -> Values:
    """The same, but against the mean of other draws, which are alike for all positions.

    The value before a draw misses the mean of those after it by some points. `draw` keeps that
    error however long the search runs; here it averages out over the visits.
    """
    plug = search.evaluation.plug
    if plug.works_in_batches:
        plug.task = COLLECT
        _glance(state, search, visit)
        flush(plug)
    expected = _glance(state, search, visit)
    for _ in range(_GLANCES):
        spend(search)
    use_future(search, 0, sample_for(visit, _WIDTH))
    return _luck_of_end(state, search, expected)


@routine
def _glance(state: State, search: Search, visit: int) -> Values:
    mean = (0.0, 0.0, 0.0, 0.0)
    for number in range(_GLANCES):
        use_future(search, 0, (visit * _GLANCES + number) % _MOST_GLANCES)
        mean = plus(mean, play_end(clone(state), search), 1 / _GLANCES)
    return mean


@kernel
def _luck_of_end(state: State, search: Search, expected: Values) -> Values:
    play(state, search.rules, search.chance, END_MOVE)
    collect_turns(state, search)
    return plus(evaluate(state, search.rules, search.evaluation), expected, -1.0)


@kernel
def sample_for(visit: int, width: int) -> int:
    """Widen slowly: after `width` times n² visits, each of `width` times n draws has had n."""
    rounds = visit // width
    side = int(math.sqrt(rounds))
    return width * min(rounds - side * side, side) + visit % width

"""Quick winning chances for all seats, as reviews and luck need them."""

from typing import TYPE_CHECKING, Any

from bots.evaluation.values import Values, plus
from bots.search.context import UNLIMITED, Search, begin, use_sample
from bots.search.turns import best_turn
from potion_ai.engine.compiler.jit import Floats, long_entry
from potion_ai.engine.compiler.structs import array_of, clone
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.outcomes import count_outcomes, script_outcome
from potion_ai.engine.state import MAX_SEATS, State, as_state
from potion_ai.engine.turn import play

if TYPE_CHECKING:
    States = Any
else:
    States = array_of(State)


@long_entry
def mean_over_draws(position: bytes, search: Search, samples: int) -> Values:
    """The mean of `best_turn` after `end`: over every draw, or `samples` if they are more."""
    begin(search, UNLIMITED, UNLIMITED)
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


@long_entry
def chances_after_turns(states: States, search: Search, chances: Floats) -> None:
    """Four numbers for each position: the values after its best whole turn."""
    begin(search, UNLIMITED, UNLIMITED)
    for index in range(len(states)):
        values = best_turn(states[index], search)
        for seat in range(MAX_SEATS):
            chances[MAX_SEATS * index + seat] = values[seat]

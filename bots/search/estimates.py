"""Quick winning chances for all seats, as reviews and luck need them."""

from typing import TYPE_CHECKING, Any

from bots.evaluation.evaluate import evaluate
from bots.search.context import UNLIMITED, Search, begin, use_sample
from bots.search.turns import best_turn
from potion_ai.engine.compiler.jit import Floats, entry, long_entry
from potion_ai.engine.compiler.structs import array_of, assign
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.outcomes import count_outcomes, script_outcome
from potion_ai.engine.state import MAX_SEATS, TAKE, State, as_state
from potion_ai.engine.turn import play

if TYPE_CHECKING:
    States = Any
else:
    States = array_of(State)


@entry
def after_draws(position: bytes, search: Search, states: States, weights: Floats) -> int:
    """The positions after `end`: after every draw if they fit, or else after samples. How many."""
    state, rules, filled = as_state(position), search.rules, 0
    outcomes = count_outcomes(state, rules)
    for number in range(min(outcomes, len(states))):
        weights[filled] = 1 / len(states)
        if outcomes > len(states):
            use_sample(search, state, number)
        else:
            weights[filled] = script_outcome(state, rules, search.chance, number)
        if weights[filled] > 0:
            assign(states[filled], state)
            play(states[filled], rules, search.chance, END_MOVE)
            filled += 1
    return filled


@long_entry
def chances_in(states: States, search: Search, turns: int, chances: Floats) -> None:
    """Four numbers for each position: as it stands, or with 1 turn after its best whole turn."""
    for index in range(len(states)):
        begin(search, UNLIMITED, UNLIMITED)
        if turns or states[index].phase != TAKE:
            values = best_turn(states[index], search)
        else:
            values = evaluate(states[index], search.rules, search.evaluation)
        for seat in range(MAX_SEATS):
            chances[MAX_SEATS * index + seat] = values[seat]

"""The heuristic: a weighted sum of the score, the available plans and the race to the end."""

from bots.evaluation.eval_context import EvalContext, fill_basic, held_by, race_of
from bots.evaluation.values import Values, seat_after
from potion_ai.engine.compiler.jit import entry, kernel
from potion_ai.engine.marbles import lacking, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, State, as_state
from potion_ai.engine.turn import marbles_due, score

Terms = tuple[float, float, float, float, float, float, float, float]

# The weight of each of the `_terms`, in logits. benchmarks/tools/fit_heuristic.py fits them.
WEIGHTS = (0.129, 0.036, 0.042, 0.027, -0.403, -0.257, 0.16, 0.168)


@kernel
def _terms(state: State, rules: PackedRules, context: EvalContext, turn: int) -> Terms:
    seat = seat_after(context.first, turn, rules.players) & MAX_SEATS - 1
    held = held_by(state, context, seat)
    race = race_of(state, rules, context, seat, held)
    return (
        float(score(state, rules, seat)),
        float(total(held)),
        float(race.soon),
        float(race.closing),
        float(race.pairs_to_end),
        float(total(lacking(race.needs_to_end, state.showing + state.bag))),
        1.0 if turn == 0 else 0.0,
        float(min(marbles_due(state, rules), 16) if turn == 0 and not rules.collision else 0),
    )


@kernel
def _strength(state: State, rules: PackedRules, context: EvalContext, turn: int) -> float:
    terms = _terms(state, rules, context, turn)
    strength = 0.0
    for index in range(len(WEIGHTS)):
        strength += WEIGHTS[index] * terms[index]
    return strength


@kernel
def heuristic_logits(state: State, rules: PackedRules, context: EvalContext) -> Values:
    """Each seat's strength, in the order of play."""
    fill_basic(state, rules, context)
    return (
        _strength(state, rules, context, 0),
        _strength(state, rules, context, 1),
        _strength(state, rules, context, 2) if rules.players > 2 else 0.0,
        _strength(state, rules, context, 3) if rules.players > 3 else 0.0,
    )


@entry
def terms_of(position: bytes, rules: PackedRules, context: EvalContext) -> tuple[Terms, Terms]:
    """The terms of the next two seats to move, for fitting the weights."""
    state = as_state(position)
    fill_basic(state, rules, context)
    return _terms(state, rules, context, 0), _terms(state, rules, context, 1)

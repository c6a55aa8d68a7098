"""The written evaluation: points in hand, the plans on offer, and the race to end the game."""

from bots.evaluation.scene import Scene, glance, held_by, race_of
from bots.evaluation.values import Values, seat_after
from potion_ai.engine.compiler.jit import entry, kernel
from potion_ai.engine.marbles import lacking, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, State, as_state
from potion_ai.engine.turn import marbles_due, score

Terms = tuple[float, float, float, float, float, float, float, float]

# In logits, for the terms of `_terms`. benchmarks/fit_heuristic.py finds them.
WEIGHTS = (0.129, 0.036, 0.042, 0.027, -0.403, -0.257, 0.16, 0.168)


@kernel
def _terms(state: State, rules: PackedRules, scene: Scene, turn: int) -> Terms:
    seat = seat_after(scene.first, turn, rules.players) & MAX_SEATS - 1
    held = held_by(state, scene, seat)
    race = race_of(state, rules, scene, seat, held)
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
def _strength(state: State, rules: PackedRules, scene: Scene, turn: int) -> float:
    terms = _terms(state, rules, scene, turn)
    strength = 0.0
    for index in range(len(WEIGHTS)):
        strength += WEIGHTS[index] * terms[index]
    return strength


@kernel
def heuristic_logits(state: State, rules: PackedRules, scene: Scene) -> Values:
    """Each seat's strength, in the order of play."""
    glance(state, rules, scene)
    return (
        _strength(state, rules, scene, 0),
        _strength(state, rules, scene, 1),
        _strength(state, rules, scene, 2) if rules.players > 2 else 0.0,
        _strength(state, rules, scene, 3) if rules.players > 3 else 0.0,
    )


@entry
def terms_of(position: bytes, rules: PackedRules, scene: Scene) -> tuple[Terms, Terms]:
    """The terms of the next two seats to move, for fitting the weights."""
    state = as_state(position)
    glance(state, rules, scene)
    return _terms(state, rules, scene, 0), _terms(state, rules, scene, 1)

"""The written evaluation: points in hand, the best plan's worth, and the race to end the game."""

from bots.evaluation.scene import Scene
from bots.evaluation.values import Values, seat_after
from potion_ai.engine.jit import kernel
from potion_ai.engine.marbles import lacking, total
from potion_ai.engine.state import State
from potion_ai.engine.table import Table
from potion_ai.engine.turn import marbles_due

# In logits. Fitted to the results of self-play by logistic regression.
_POINT = 0.25
_PLAN = 0.2
_OWN_PLAN = 0.05
_PAIR_TO_END = -0.1
_MARBLE = 0.1
_OUT_OF_REACH = -0.1
_TO_MOVE = 0.4
_REFILLED = 0.05


@kernel
def _strength(state: State, table: Table, scene: Scene, turn: int) -> float:
    outlook = scene.outlooks[turn]
    held = state.cauldrons[seat_after(scene.first, turn, table.players)]
    return (
        _POINT * scene.scores[turn]
        + _PLAN * outlook.worth
        + _OWN_PLAN * outlook.own_worth
        + _PAIR_TO_END * outlook.pairs_to_end
        + _MARBLE * total(held + (scene.free if turn == 0 else 0))
        + _OUT_OF_REACH * total(lacking(outlook.wants, state.showing + state.bag))
    )


@kernel
def heuristic_logits(state: State, table: Table, scene: Scene) -> Values:
    """Each seat's strength, in the order of play."""
    return (
        _strength(state, table, scene, 0) + _TO_MOVE + _REFILLED * marbles_due(state, table),
        _strength(state, table, scene, 1),
        _strength(state, table, scene, 2) if table.players > 2 else 0.0,
        _strength(state, table, scene, 3) if table.players > 3 else 0.0,
    )

"""A position between two turns, as both evaluations see it."""

from bots.evaluation.outlook import Outlook, outlook_key, survey
from bots.evaluation.values import seat_after
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, assign, field
from potion_ai.engine.marbles import Marbles, explode, pairs
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, TAKE, State
from potion_ai.engine.turn import score

_REMEMBERED = 1024


class Scene(Struct):
    """Its lists are in the order of play, from the seat that takes next."""

    first: int = field("i8")
    free: Marbles = field("i8")  # what will explode for that seat, whatever it takes
    scores: list[int] = field("i8", MAX_SEATS)
    outlooks: list[Outlook] = field(Outlook.dtype, MAX_SEATS)
    # Most moves of a search leave most outlooks as they were.
    remembered: list[Outlook] = field(Outlook.dtype, _REMEMBERED)


@kernel
def look(state: State, rules: PackedRules, scene: Scene, averages: int) -> None:
    """Fill the scene. In any phase but `take`, the mover is about to end its turn."""
    scene.first = seat_after(state.mover, state.phase != TAKE, rules.players)
    scene.free = 0
    if not rules.collision:
        for track in range(rules.tracks):
            if pairs(state.tracks[track]):
                scene.free += explode(state.tracks[track], -1)[1]
    for turn in range(rules.players):
        seat = seat_after(scene.first, turn, rules.players)
        cauldron = state.cauldrons[seat] + (scene.free if turn == 0 else 0)
        key = outlook_key(state, seat, cauldron)
        outlook = scene.remembered[key >> 8 & _REMEMBERED - 1]
        if outlook.key != key:
            survey(state, rules, seat, cauldron, averages, outlook)
            outlook.key = key
        assign(scene.outlooks[turn], outlook)
        scene.scores[turn] = score(state, rules, seat)

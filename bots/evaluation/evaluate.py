"""One evaluation for every search: somebody's own, the network, or the heuristic."""

from bots.evaluation.features import describe, local_features
from bots.evaluation.heuristic import heuristic_logits
from bots.evaluation.network import Network, network_logits
from bots.evaluation.plug import Plug
from bots.evaluation.scene import Scene, look
from bots.evaluation.values import Values, by_seat, softmax
from potion_ai.engine.compiler.addresses import call_at
from potion_ai.engine.compiler.jit import routine
from potion_ai.engine.compiler.structs import Struct, assign, field
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import State


class Evaluation(Struct):
    network: Network = field(Network.dtype)  # first, so that its rows start on cache lines
    learned: int = field("i8")
    plug: Plug = field(Plug.dtype)
    scene: Scene = field(Scene.dtype)


@routine
def evaluate(state: State, rules: PackedRules, evaluation: Evaluation) -> Values:
    """Winning chances at the start of a turn, or just before an `end` and whatever it draws."""
    plug, scene = evaluation.plug, evaluation.scene
    if plug.entry:
        assign(plug.position, state)
        call_at(plug.entry, plug)
        return plug.values[0], plug.values[1], plug.values[2], plug.values[3]
    if evaluation.learned:
        logits = _learned_logits(state, rules, evaluation)
    else:
        logits = heuristic_logits(state, rules, scene)
    return by_seat(softmax(logits, rules.players), scene.first, rules.players)


@routine
def _learned_logits(state: State, rules: PackedRules, evaluation: Evaluation) -> Values:
    features = local_features()
    look(state, rules, evaluation.scene)
    describe(state, rules, evaluation.scene, features)
    return network_logits(evaluation.network, features, rules.players)

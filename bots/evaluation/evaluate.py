"""One evaluation for every search: somebody's own, the network, or the heuristic."""

from bots.evaluation.features import describe
from bots.evaluation.heuristic import heuristic_logits
from bots.evaluation.inputs import local_features
from bots.evaluation.keys import state_key
from bots.evaluation.network import Network, network_logits
from bots.evaluation.plug import Plug
from bots.evaluation.scene import Scene, look, next_taker
from bots.evaluation.values import Values, by_seat, softmax
from potion_ai.engine.compiler.addresses import call_at
from potion_ai.engine.compiler.jit import routine
from potion_ai.engine.compiler.structs import Struct, assign, field
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, State

_ANSWERS = 1 << 15


class _Answer(Struct):
    key: int = field("i8")
    logits: list[float] = field("f4", MAX_SEATS)


class Evaluation(Struct):
    network: Network = field(Network.dtype)  # first, so that its rows start on cache lines
    learned: int = field("i8")
    plug: Plug = field(Plug.dtype)
    scene: Scene = field(Scene.dtype)
    answers: list[_Answer] = field(_Answer.dtype, _ANSWERS)  # the network's latest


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
    key = state_key(state, rules)
    answer = evaluation.answers[key >> 8 & _ANSWERS - 1]
    logits = answer.logits
    if answer.key != key:
        features = local_features()
        look(state, rules, evaluation.scene)
        describe(state, rules, evaluation.scene, features)
        found = network_logits(evaluation.network, features, rules.players)
        answer.key, (logits[0], logits[1], logits[2], logits[3]) = key, found
    evaluation.scene.first = next_taker(state, rules)
    return logits[0] + 0.0, logits[1] + 0.0, logits[2] + 0.0, logits[3] + 0.0

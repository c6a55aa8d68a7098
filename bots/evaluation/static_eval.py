"""The static evaluation for every search: a custom evaluator, the network or the heuristic."""

from bots.evaluation.eval_context import EvalContext, fill_all, next_taker
from bots.evaluation.features import encode_position
from bots.evaluation.heuristic import heuristic_logits
from bots.evaluation.inputs import Features
from bots.evaluation.keys import state_key
from bots.evaluation.network import Network, network_logits
from bots.evaluation.values import Values, by_seat, softmax
from potion_ai.engine.compiler.addresses import call_at
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, assign, field
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, State

_CACHE_SIZE = 1 << 15

# The tasks of a `CustomHook`.
EVALUATE = 0  # evaluate `position` now
COLLECT = 1  # only add it to the next batch
FLUSH = 2  # evaluate the batch


class CustomHook(Struct):
    """Connects a search to the user's `evaluator=` function, through `custom_evaluator.py`."""

    entry: int = field("i8")  # the address of `serve_hook`, or 0 without a custom evaluator
    task: int = field("i8")
    works_in_batches: int = field("i8")
    workspace: int = field("i8")  # the address of its `Workspace`
    position: State = field(State.dtype)
    values: list[float] = field("f8", MAX_SEATS)


class _CachedLogits(Struct):
    key: int = field("i8")
    logits: list[float] = field("f4", MAX_SEATS)


class StaticEval(Struct):
    network: Network = field(Network.dtype)  # first, so that its rows start on cache lines
    features: Features = field(Features.dtype)
    uses_network: int = field("i8")
    hook: CustomHook = field(CustomHook.dtype)
    context: EvalContext = field(EvalContext.dtype)
    cached_logits: list[_CachedLogits] = field(_CachedLogits.dtype, _CACHE_SIZE)
    network_entry: int = field("i8")  # the address of the entry of that name
    logits: list[float] = field("f8", MAX_SEATS)  # that entry's result


@routine
def static_eval(state: State, rules: PackedRules, evaluation: StaticEval) -> Values:
    """The winning chances at the start of a turn, or just before an `end` and its draw."""
    hook, context = evaluation.hook, evaluation.context
    if hook.entry:
        assign(hook.position, state)
        call_at(hook.entry, hook)
        return hook.values[0], hook.values[1], hook.values[2], hook.values[3]
    if evaluation.uses_network:
        call_at(evaluation.network_entry, (state, rules, evaluation))
        found = evaluation.logits
        logits = found[0], found[1], found[2], found[3]
    else:
        logits = heuristic_logits(state, rules, context)
    return by_seat(softmax(logits, rules.players), context.first, rules.players)


@kernel
def flush_batch(hook: CustomHook) -> None:
    """Evaluate the collected positions, and stop collecting."""
    hook.task = FLUSH
    call_at(hook.entry, hook)
    hook.task = EVALUATE


@kernel
def cached_network_logits(state: State, rules: PackedRules, evaluation: StaticEval) -> Values:
    key = state_key(state, rules)
    cached = evaluation.cached_logits[key >> 8 & _CACHE_SIZE - 1]
    logits = cached.logits
    if cached.key != key:
        context, features = evaluation.context, evaluation.features
        fill_all(state, rules, context)
        encode_position(state, rules, context, features)
        found = network_logits(evaluation.network, features, context.first, rules.players)
        cached.key, (logits[0], logits[1], logits[2], logits[3]) = key, found
    evaluation.context.first = next_taker(state, rules)
    return logits[0] + 0.0, logits[1] + 0.0, logits[2] + 0.0, logits[3] + 0.0

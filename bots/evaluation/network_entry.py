"""The network's entry. Searches call it by address, so only a bot with a network compiles it."""

from bots.evaluation.static_eval import StaticEval, cached_network_logits
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import State


@entry
def network_entry(state: State, rules: PackedRules, evaluation: StaticEval) -> int:
    """Write the network's logits for a state to `evaluation.logits`."""
    logits = evaluation.logits
    logits[0], logits[1], logits[2], logits[3] = cached_network_logits(state, rules, evaluation)
    return 0

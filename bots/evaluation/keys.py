"""The key by which searches and caches know a position again."""

from potion_ai.engine.bits import fold, wrapping_add, wrapping_times
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_TRACKS, State

STIR = 0x4D5A2DA51DE1AA47


@kernel
def state_key(state: State, rules: PackedRules) -> int:
    """A hash of all that matters for the rest of the game; never zero."""
    key = fold(state.market ^ STIR, STIR + 16 * state.phase + 2 * state.mover)
    for track in range(MAX_TRACKS):
        if track == rules.tracks:  # so the loop is unrolled; vectors have no wide multiplication
            break
        key = wrapping_add(key, fold(state.tracks[track] ^ STIR, STIR >> track | 1 << 62))
    for seat in range(rules.players):
        counts = state.whites[seat] + (state.markers[seat] * rules.marker_points << 16)
        cards = fold(state.hands[seat] ^ STIR, STIR + 2 * counts) ^ state.brewed[seat]
        key = fold(key ^ state.cauldrons[seat], STIR) ^ fold(cards, STIR >> 1)
    # In the sum, a market and a first track with each other's bits look the same. Tables take their
    # slots from the lower half of the key, and moves depend on that; the upper tells them apart.
    return key ^ wrapping_times(state.market, STIR) >> 32 << 32 | 1

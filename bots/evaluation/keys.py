"""Hash keys, by which searches and caches recognise positions that they have seen."""

from potion_ai.engine.bits import count, fold, wrapping_add, wrapping_times
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.constants import BREW_MOVE
from potion_ai.engine.marbles import Marbles
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_TRACKS, State
from potion_ai.engine.turn import track_after

HASH_MIX = 0x4D5A2DA51DE1AA47


@kernel
def state_key(state: State, rules: PackedRules) -> int:
    """A hash of everything that matters for the rest of the game. It is never zero."""
    key = fold(state.market ^ HASH_MIX, HASH_MIX + 16 * state.phase + 2 * state.mover)
    for track in range(MAX_TRACKS):
        # A loop of fixed length is unrolled. Vectorised, it would lack a wide multiplication.
        if track == rules.tracks:
            break
        key = wrapping_add(key, fold(state.tracks[track] ^ HASH_MIX, HASH_MIX >> track | 1 << 62))
    for seat in range(rules.players):
        counts = state.whites[seat] + (state.markers[seat] * rules.marker_points << 16)
        cards = fold(state.hands[seat] ^ HASH_MIX, HASH_MIX + 2 * counts) ^ state.brewed[seat]
        key = fold(key ^ state.cauldrons[seat], HASH_MIX) ^ fold(cards, HASH_MIX >> 1)
    # The sum above is the same if the market and the first track swap their bits, so the upper half
    # of the key hashes the market again. The lower half must not change: it selects table slots,
    # and so affects the bots' moves.
    return key ^ wrapping_times(state.market, HASH_MIX) >> 32 << 32 | 1


@kernel
def outlook_key(state: State, seat: int, cauldron: Marbles) -> int:
    """A hash of everything that `fill_outlook` reads, apart from the rules."""
    held = cauldron ^ count(state.brewed[seat]) << 60
    cards = fold(state.hands[seat] ^ 0x2D358DCCAA6C78A5, 0x4B33A62ED433D4A3 + state.whites[seat])
    return fold(fold(held ^ cards, 0x61C8864680B583EB) ^ state.market, 0x4D5A2DA51DE1AA47) | 1


@kernel
def move_key(state: State, rules: PackedRules, move: int) -> int:
    """Legal moves share a key if they reach the same position."""
    return take_key(state, rules, move) | 1 << 62 if move < BREW_MOVE else move


@kernel
def take_key(state: State, rules: PackedRules, move: int) -> int:
    """Takes that leave the same tracks, in any order, gain the same marbles and share a key."""
    key = 0
    for track in range(rules.tracks):
        key = wrapping_add(key, track_key(state, rules, move, track))
    return key


@kernel
def track_key(state: State, rules: PackedRules, move: int, track: int) -> int:
    return fold(fold(track_after(state, rules, move, track) ^ HASH_MIX, HASH_MIX), HASH_MIX)

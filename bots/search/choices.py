"""The moves worth telling apart, and the keys by which searches know a position again."""

from potion_ai.engine.bits import fold, wrapping_add
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, clone, field, local
from potion_ai.engine.legal import MAX_MOVES, Moves, list_moves
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import TAKE, State
from potion_ai.engine.turn import take

ALL_CHOICES = MAX_MOVES + 1
_STIR = 0x4D5A2DA51DE1AA47


class _Keys(Struct):
    keys: list[int] = field("i8", MAX_MOVES)


_local_keys = local(_Keys)


@kernel
def state_key(state: State, rules: PackedRules) -> int:
    """A hash of all that matters for the rest of the game; never zero."""
    key = fold(state.market ^ _STIR, _STIR + 16 * state.phase + 2 * state.mover)
    for track in range(rules.tracks):
        key = wrapping_add(key, fold(state.tracks[track] ^ _STIR, _STIR >> track | 1 << 62))
    for seat in range(rules.players):
        counts = state.whites[seat] + (state.markers[seat] * rules.marker_points << 16)
        cards = fold(state.hands[seat] ^ _STIR, _STIR + 2 * counts) ^ state.brewed[seat]
        key = fold(key ^ state.cauldrons[seat], _STIR) ^ fold(cards, _STIR >> 1)
    return key | 1


@kernel
def outcome_key(state: State, rules: PackedRules, move: int) -> int:
    """Equal for takes that leave the same tracks, in any order: they also gain the same marbles."""
    after = clone(state)
    take(after, rules, move)
    key = 0
    for track in range(rules.tracks):
        key = wrapping_add(key, fold(fold(after.tracks[track] ^ _STIR, _STIR), _STIR))
    return key


@kernel
def list_choices(state: State, rules: PackedRules, listed: Moves) -> None:
    """List the legal moves, with one take for all that lead to the same position."""
    list_first_choices(state, rules, listed, ALL_CHOICES)


@routine
def list_first_choices(state: State, rules: PackedRules, listed: Moves, most: int) -> None:
    """Like `list_choices`, but stop after `most` takes."""
    list_moves(state, rules, listed)
    if state.phase != TAKE:
        return
    seen = _local_keys()
    sieve = 0  # a bit for each key so far, to spare most of the comparing
    kept = 0
    for index in range(listed.size):
        key = outcome_key(state, rules, listed.moves[index])
        is_new = True
        if sieve >> (key & 63) & 1:
            for other in range(kept):
                is_new &= seen.keys[other] != key
        sieve |= 1 << (key & 63)
        seen.keys[kept] = key
        listed.moves[kept] = listed.moves[index]
        kept += is_new
        if kept == most:
            break
    listed.size = kept

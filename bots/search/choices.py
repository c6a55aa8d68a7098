"""Listing a position's choices: its legal moves, without takes that duplicate another take."""

from bots.evaluation.keys import take_key, track_key
from potion_ai.engine.bits import count, word, wrapping_add, wrapping_times
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, field, local
from potion_ai.engine.legal import MAX_MOVES, Moves, list_moves
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_TRACKS, TAKE, State

ALL_CHOICES = MAX_MOVES + 1


class _Keys(Struct):
    keys: list[int] = field("i8", MAX_MOVES)
    # the negated key of each track if nothing is taken from it
    untouched: list[int] = field("i8", MAX_TRACKS)
    # by spot, how taking that marble changes the key
    changes: list[int] = field("i8", 16 * MAX_TRACKS)


_local_keys = local(_Keys)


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
    seen, lists_all = _local_keys(), most == ALL_CHOICES
    if lists_all:
        _fill_changes(state, rules, seen)
    seen_bits = 0  # a small Bloom filter of the keys so far, which saves most comparisons
    kept = 0
    for index in range(listed.size):
        move = word(listed.moves[index])
        key = _change_by(state, rules, seen, move) if lists_all else take_key(state, rules, move)
        is_new = True
        if seen_bits >> (key & 63) & 1:
            for other in range(kept):
                is_new &= seen.keys[other] != key
        seen_bits |= 1 << (key & 63)
        seen.keys[kept] = key
        listed.moves[kept] = listed.moves[index]
        kept += is_new
        if kept == most:
            break
    listed.size = kept


@kernel
def _fill_changes(state: State, rules: PackedRules, seen: _Keys) -> None:
    """Find each marble's effect on the key once. A track is not affected by the other tracks."""
    for track in range(rules.tracks):
        untouched = track_key(state, rules, _take_of(track + 1 << 4 & 127), track)
        seen.untouched[track] = wrapping_times(untouched, -1)
        for spot in range(track << 4, (track << 4) + count(state.tracks[track])):
            key = track_key(state, rules, _take_of(spot), track)
            seen.changes[spot & 127] = wrapping_add(key, seen.untouched[track])


@kernel
def _change_by(state: State, rules: PackedRules, seen: _Keys, move: int) -> int:
    """The `take_key` of a take, minus a term that is the same for all takes in this position."""
    first, second = move >> 7 & 127, move & 127
    if first >> 4 != second >> 4:
        return wrapping_add(seen.changes[first], seen.changes[second])
    return wrapping_add(track_key(state, rules, move, first >> 4), seen.untouched[first >> 4])


@kernel
def _take_of(spot: int) -> int:
    return spot << 7 | spot

"""The moves worth telling apart."""

from bots.evaluation.keys import STIR
from potion_ai.engine.bits import count, fold, word, wrapping_add, wrapping_times
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, field, local
from potion_ai.engine.legal import MAX_MOVES, Moves, list_moves
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_TRACKS, TAKE, State
from potion_ai.engine.turn import track_after

ALL_CHOICES = MAX_MOVES + 1


class _Keys(Struct):
    keys: list[int] = field("i8", MAX_MOVES)
    untouched: list[int] = field("i8", MAX_TRACKS)  # minus the key of a track that loses nothing
    changes: list[int] = field("i8", 16 * MAX_TRACKS)  # to that key, by the spot of one marble


_local_keys = local(_Keys)


@kernel
def outcome_key(state: State, rules: PackedRules, move: int) -> int:
    """Equal for takes that leave the same tracks, in any order: they also gain the same marbles."""
    key = 0
    for track in range(rules.tracks):
        key = wrapping_add(key, _track_key(state, rules, move, track))
    return key


@kernel
def _track_key(state: State, rules: PackedRules, move: int, track: int) -> int:
    return fold(fold(track_after(state, rules, move, track) ^ STIR, STIR), STIR)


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
    seen, is_whole = _local_keys(), most == ALL_CHOICES
    if is_whole:
        _note_changes(state, rules, seen)
    sieve = 0  # a bit for each key so far, to spare most of the comparing
    kept = 0
    for index in range(listed.size):
        move = word(listed.moves[index])
        key = _change_by(state, rules, seen, move) if is_whole else outcome_key(state, rules, move)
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


@kernel
def _note_changes(state: State, rules: PackedRules, seen: _Keys) -> None:
    """A track does not care what is taken from another, so each marble is tried only once."""
    for track in range(rules.tracks):
        untouched = _track_key(state, rules, _take_of(track + 1 << 4 & 127), track)
        seen.untouched[track] = wrapping_times(untouched, -1)
        for spot in range(track << 4, (track << 4) + count(state.tracks[track])):
            key = _track_key(state, rules, _take_of(spot), track)
            seen.changes[spot & 127] = wrapping_add(key, seen.untouched[track])


@kernel
def _change_by(state: State, rules: PackedRules, seen: _Keys, move: int) -> int:
    """The `outcome_key` of a take, less what all takes here have in common."""
    first, second = move >> 7 & 127, move & 127
    if first >> 4 != second >> 4:
        return wrapping_add(seen.changes[first], seen.changes[second])
    return wrapping_add(_track_key(state, rules, move, first >> 4), seen.untouched[first >> 4])


@kernel
def _take_of(spot: int) -> int:
    return spot << 7 | spot

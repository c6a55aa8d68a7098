"""Expanding a search's ranking of the distinct choices into a list of every legal move."""

from bots.evaluation.keys import move_key
from bots.search.player import Ranking, loses_at_once
from potion_ai.engine.bits import word
from potion_ai.engine.compiler.jit import Ints, entry, kernel, routine
from potion_ai.engine.compiler.structs import Struct, field, local
from potion_ai.engine.legal import MAX_MOVES, list_moves, local_moves
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import State, as_state


class _KeyedMoves(Struct):
    """The legal moves in numerical order. Moves that reach the same position share a key."""

    size: int = field("i8")
    moves: list[int] = field("i8", MAX_MOVES)
    keys: list[int] = field("i8", MAX_MOVES)


_local_keyed_moves, _local_ranking = local(_KeyedMoves), local(Ranking)


@routine
def _list_keyed_moves(state: State, rules: PackedRules, found: _KeyedMoves) -> None:
    listed = local_moves()
    list_moves(state, rules, listed)
    found.size = listed.size
    for index in range(listed.size):
        move, place = word(listed.moves[index]), index
        while place and found.moves[place - 1] > move:
            found.moves[place] = found.moves[place - 1]
            place -= 1
        found.moves[place] = move
    for index in range(found.size):
        found.keys[index] = move_key(state, rules, found.moves[index])


@routine
def expand_ranking(state: State, rules: PackedRules, ranking: Ranking) -> None:
    """Insert each take's equivalents after it, and move brews that lose at once to the end.

    A short search may not have noticed that such a brew loses.
    """
    found, given = _local_keyed_moves(), _local_ranking()
    _list_keyed_moves(state, rules, found)
    given.size, ranking.size = ranking.size, 0
    for index in range(given.size):
        given.moves[index], given.values[index] = ranking.moves[index], ranking.values[index]
    for index in range(given.size):
        move, value = given.moves[index], min(max(given.values[index], 0.0), 1.0)
        if not loses_at_once(state, rules, move):
            _append(ranking, move, value)
            key = move_key(state, rules, move)
            for other in range(found.size):
                if found.keys[other] == key and found.moves[other] != move:
                    _append(ranking, found.moves[other], value)
    for index in range(given.size):
        if loses_at_once(state, rules, given.moves[index]):
            _append(ranking, given.moves[index], 0.0)


@kernel
def _append(ranking: Ranking, move: int, value: float) -> None:
    ranking.moves[ranking.size], ranking.values[ranking.size] = move, value
    ranking.size += 1


@entry
def expand_ranking_entry(position: bytes, rules: PackedRules, ranking: Ranking) -> None:
    expand_ranking(as_state(position), rules, ranking)


@entry
def list_move_keys(position: bytes, rules: PackedRules, listing: Ints) -> int:
    """Write each legal move followed by its key, and return the number of moves."""
    found = _local_keyed_moves()
    _list_keyed_moves(as_state(position), rules, found)
    for index in range(found.size):
        listing[2 * index], listing[2 * index + 1] = found.moves[index], found.keys[index]
    return found.size

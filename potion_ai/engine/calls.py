"""The entries through which `Position` and `Game` reach the rules.

A state crosses as `bytes`, or as a `bytearray` to be changed: both are quick to copy and to pass.
"""

from potion_ai.engine.chance import Chance, local_chance
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.compiler.structs import clone, viewer
from potion_ai.engine.legal import Moves, is_legal, list_moves
from potion_ai.engine.marbles import explode, lacking
from potion_ai.engine.state import as_state
from potion_ai.engine.table import Table
from potion_ai.engine.turn import cards_due, leaders, lift, marbles_due, play, score, seams, set_up
from potion_ai.moves import END_MOVE

PLAYED, DREW, ILLEGAL, DRAW_DUE = range(4)

as_chance = viewer(Chance)
as_moves = viewer(Moves)


@entry
def deal(state: bytearray, table: Table, chance: bytearray) -> None:
    set_up(as_state(state), table, as_chance(chance))


@entry
def legal_moves(state: bytes, table: Table, listed: bytearray) -> int:
    list_moves(as_state(state), table, as_moves(listed))
    return as_moves(listed).size


@entry
def try_move(state: bytearray, table: Table, chance: bytearray, move: int) -> int:
    """Play a move if it is legal. With an empty `chance`, refuse an `end` that has to draw."""
    board = as_state(state)
    if not is_legal(board, table, move):
        return ILLEGAL
    draws = move == END_MOVE and marbles_due(board, table) + cards_due(board, table) > 0
    if draws and len(chance) == 0:
        return DRAW_DUE
    play(board, table, as_chance(chance) if draws else local_chance(), move)
    return DREW if draws else PLAYED


@entry
def draws_due(state: bytes, table: Table) -> tuple[int, int]:
    return marbles_due(as_state(state), table), cards_due(as_state(state), table)


@entry
def standing(state: bytes, table: Table) -> tuple[int, int, int, int, int]:
    """The leading seats as bits, then the scores of all four seats."""
    board = as_state(state)
    return (
        leaders(board, table),
        score(board, table, 0),
        score(board, table, 1),
        score(board, table, 2),
        score(board, table, 3),
    )


@entry
def missing_for(state: bytes, table: Table, seat: int, card: int) -> int:
    return lacking(table.needs[card], as_state(state).cauldrons[seat])


@entry
def explosion_trail(state: bytes, table: Table, move: int, track: int) -> int:
    """The trail that `explode` leaves in one track after a take."""
    board = clone(as_state(state))
    lift(board, move)
    return explode(board.tracks[track], seams(table, move, track))[2]

"""The compiled functions that `Position` and `Game` call.

A state is passed as `bytes`, or as a `bytearray` if the call changes it. Both are quick to copy and
to pass. So are the rules: passing a NumPy record takes ten times as long as most of these calls.
"""

from potion_ai.engine.chance import Chance, local_chance
from potion_ai.engine.compiler.jit import entry
from potion_ai.engine.compiler.structs import clone, viewer
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.legal import Moves, is_legal, list_moves
from potion_ai.engine.marbles import explode, lacking
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import as_state
from potion_ai.engine.turn import cards_due, leaders, lift, marbles_due, play, score, seams, set_up

PLAYED, DREW, ILLEGAL, DRAW_DUE = range(4)  # the results of `try_move`

as_chance = viewer(Chance)
as_moves = viewer(Moves)
as_rules = viewer(PackedRules)


@entry
def deal(state: bytearray, packed: bytes, chance: bytearray) -> None:
    set_up(as_state(state), as_rules(packed), as_chance(chance))


@entry
def legal_moves(state: bytes, packed: bytes, listed: bytearray) -> int:
    list_moves(as_state(state), as_rules(packed), as_moves(listed))
    return as_moves(listed).size


@entry
def try_move(state: bytearray, packed: bytes, chance: bytearray, move: int) -> int:
    """Play a move if it is legal. With an empty `chance`, refuse an `end` that has to draw."""
    board, rules = as_state(state), as_rules(packed)
    if not is_legal(board, rules, move):
        return ILLEGAL
    draws = move == END_MOVE and marbles_due(board, rules) + cards_due(board, rules) > 0
    if draws and len(chance) == 0:
        return DRAW_DUE
    play(board, rules, as_chance(chance) if draws else local_chance(), move)
    return DREW if draws else PLAYED


@entry
def draws_due(state: bytes, packed: bytes) -> tuple[int, int]:
    board, rules = as_state(state), as_rules(packed)
    return marbles_due(board, rules), cards_due(board, rules)


@entry
def leaders_and_scores(state: bytes, packed: bytes) -> tuple[int, int, int, int, int]:
    """The leading seats as bits, then the scores of all four seats."""
    board, rules = as_state(state), as_rules(packed)
    return (
        leaders(board, rules),
        score(board, rules, 0),
        score(board, rules, 1),
        score(board, rules, 2),
        score(board, rules, 3),
    )


@entry
def missing_for(state: bytes, packed: bytes, seat: int, card: int) -> int:
    return lacking(as_rules(packed).needs[card], as_state(state).cauldrons[seat])


@entry
def explosion_trail(state: bytes, packed: bytes, move: int, track: int) -> int:
    """The explosions that a take causes in one track, encoded as `explode` returns them."""
    board = clone(as_state(state))
    lift(board, move)
    return explode(board.tracks[track], seams(as_rules(packed), move, track))[2]

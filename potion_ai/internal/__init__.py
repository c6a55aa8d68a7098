"""Access to the private parts of positions, moves, rules and games, for the rest of Potion AI.

Outside programs must not rely on it. Importing it does not load Numba.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from potion_ai.game import Game
    from potion_ai.moves import Move
    from potion_ai.notation.positions import Layout
    from potion_ai.position import Position
    from potion_ai.rules.house_rules import Rules


def engine_state(position: "Position") -> bytes:
    """The position as the `State` record that kernels read."""
    return position._state


def engine_rules(rules: "Rules") -> Any:
    """The rules as the `PackedRules` record that kernels read."""
    return rules._packed


def engine_code(move: "Move") -> int:
    """The move, without any draw, as the number that kernels read."""
    return move._code


def engine_legal_codes(position: "Position") -> Sequence[int]:
    """The `engine_code` of each legal move."""
    return position._move_codes()


def engine_streams(game: "Game") -> Any:
    """The state of the game's two random streams at its start, for the compiled game loop."""
    return game._streams[0]


def play_as_drawn(game: "Game", move: "Move") -> None:
    """Play a move whose draws were made elsewhere. It cannot be undone."""
    game._positions.append(game.position.after(move))
    game._moves.append(move)


def layout_of(position: "Position") -> "Layout":
    """The position as Python values, from which a changed position can be written."""
    return position._unpack()

"""Writing moves as text in compiled code, in the same notation as `str(move)`."""

from typing import Annotated

import numpy as np
from numba import types
from numpy.typing import NDArray

from potion_ai.engine.chance import Chance
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.constants import BREW_MOVE, END_MOVE
from potion_ai.engine.marbles import colour_of

Bytes = Annotated[NDArray[np.uint8], types.uint8[::1]]

_BREW, _END, _COLOURS = (np.frombuffer(word, np.uint8) for word in (b"brew", b"end", b"RBGYP"))
_TRACK_A, _ZERO, _COLON, _COMMA, _NONE, _SPACE = b"a0:,- "


@routine
def write_move(text: Bytes, at: int, move: int, chance: Chance) -> int:
    """Write a move that has just been played, and a space. Return where the text ends."""
    if move < BREW_MOVE:
        at = _write_spot(text, at, move >> 7)
        at = _write_spot(text, at, move & 127) if move >> 7 != move & 127 else at
    elif move < END_MOVE:
        for letter in _BREW:
            at = _write(text, at, letter)
        at = _write_card(text, at, move - BREW_MOVE)
    else:
        for letter in _END:
            at = _write(text, at, letter)
        if chance.marbles_drawn or chance.cards_drawn:
            at = _write_draw(text, at, chance)
    return _write(text, at, _SPACE)


@kernel
def _write_draw(text: Bytes, at: int, chance: Chance) -> int:
    at = _write(text, at, _COLON)
    for index in range(chance.marbles_drawn):
        at = _write(text, at, _COLOURS[colour_of(chance.marbles[index])])
    at = at if chance.marbles_drawn else _write(text, at, _NONE)
    for index in range(chance.cards_drawn):
        at = _write_card(text, _write(text, at, _COMMA if index else _COLON), chance.cards[index])
    return at if chance.cards_drawn else _write(text, _write(text, at, _COLON), _NONE)


@kernel
def _write_spot(text: Bytes, at: int, spot: int) -> int:
    return _write(text, _write(text, at, _TRACK_A + (spot >> 4)), _ZERO + (spot & 15) + 1)


@kernel
def _write_card(text: Bytes, at: int, card: int) -> int:
    tens, ones = divmod(card + 1, 10)
    return _write(text, _write(text, at, _ZERO + tens) if tens else at, _ZERO + ones)


@kernel
def _write(text: Bytes, at: int, letter: int) -> int:
    text[at] = letter
    return at + 1

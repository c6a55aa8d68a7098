"""The observations and actions of the learning environments.

An observation is what one seat sees, as a vector. An action is the index of a move in a fixed list.
docs/reference/learning.md describes both. Raise `VERSION` when you change either.
"""

from typing import Annotated

import numpy as np
from numba import types
from numpy.typing import NDArray

from potion_ai.engine.bits import count, lowest, without_lowest, word
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.constants import BREW_MOVE, END_MOVE
from potion_ai.engine.legal import list_moves, local_moves
from potion_ai.engine.marbles import COLOURS, LANE, lacking, lane, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import BREW, OVER, TAKE, Cards, State
from potion_ai.engine.turn import brewable, score

Floats32 = Annotated[NDArray[np.float32], types.float32[::1]]
Flags = Annotated[NDArray[np.bool_], types.boolean[::1]]

VERSION = 1


def observation_shapes(
    players: int, tracks: int, depth: int, cards: int
) -> dict[str, tuple[int, ...]]:
    """The shape of each part of an observation, in the order in which `observe` writes them."""
    return {
        "tracks": (tracks, depth, COLOURS),
        "bag": (COLOURS,),
        "market": (cards,),
        "deck": (cards,),
        "phase": (4,),
        "cauldrons": (players, COLOURS),
        **dict.fromkeys(("whites", "potions", "scores", "markers"), (players,)),
        **dict.fromkeys(("hands", "missing"), (players, cards)),
    }


@routine
def observe(state: State, rules: PackedRules, seat: int, out: Floats32) -> None:
    """Write the observation of `seat` into `out`. Seats are in playing order, `seat` first."""
    players, cards = rules.players, count(rules.full_deck)
    for place in range(len(out)):
        out[place] = 0
    for track in range(rules.tracks):
        marbles = state.tracks[track]
        while marbles:
            colour = lowest(marbles) * 43 >> 9  # the same as // LANE, below 60
            _put(out, (track * rules.depth + lowest(marbles) - LANE * colour) * COLOURS + colour, 1)
            marbles = without_lowest(marbles)
    at = rules.tracks * rules.depth * COLOURS
    for colour in range(COLOURS):
        _put(out, at + colour, lane(state.bag, colour))
    _mark(out, at + COLOURS, state.market)
    _mark(out, at + COLOURS + cards, state.deck)
    at += COLOURS + 2 * cards
    _put(out, at, state.phase == TAKE)
    _put(out, at + 1, state.phase == BREW)
    _put(out, at + 2, max(state.phase - OVER, 0))
    _put(out, at + 3, state.mover - seat + (players if state.mover < seat else 0))
    counts = at + 4 + players * COLOURS
    for turn in range(players):
        other = seat + turn - (players if seat + turn >= players else 0)
        for colour in range(COLOURS):
            _put(out, at + 4 + turn * COLOURS + colour, lane(state.cauldrons[other], colour))
        _put(out, counts + turn, state.whites[other])
        _put(out, counts + players + turn, count(state.brewed[other]))
        _put(out, counts + 2 * players + turn, score(state, rules, other))
        _put(out, counts + 3 * players + turn, state.markers[other])
        hand = counts + 4 * players + turn * cards
        _mark(out, hand, state.hands[other])
        offered = state.hands[other] | state.market
        while offered:
            missing = lacking(rules.needs[lowest(offered)], state.cauldrons[other])
            _put(out, hand + players * cards + lowest(offered), total(missing))
            offered = without_lowest(offered)


@kernel
def _put(out: Floats32, place: int, number: int) -> None:
    out[place & 0xFFFF] = number  # the mask saves Numba's test for a negative index


@kernel
def _mark(out: Floats32, first: int, cards: Cards) -> None:
    while cards:
        _put(out, first + lowest(cards), 1)
        cards = without_lowest(cards)


def action_codes(tracks: int, depth: int, cards: int) -> list[int]:
    """The move code of each action: all pairs of spots and single spots, all cards, and `end`."""
    spots = [16 * track + place for track in range(tracks) for place in range(depth)]
    takes = [low << 7 | high for number, high in enumerate(spots) for low in spots[: number + 1]]
    return [*takes, *range(BREW_MOVE, BREW_MOVE + cards), END_MOVE]


@routine
def mask_actions(state: State, rules: PackedRules, mask: Flags) -> None:
    """Flag the legal actions, in the order of `action_codes`."""
    for action in range(len(mask)):
        mask[action] = False
    if state.phase == TAKE:
        listed = local_moves()
        list_moves(state, rules, listed)
        for index in range(listed.size):
            move = word(listed.moves[index])
            low, high = _spot_number(rules, move >> 7), _spot_number(rules, move & 127)
            mask[(high * (high + 1) >> 1) + low & 0xFFFF] = True
    elif state.phase != OVER:
        cards, end = brewable(state, rules), len(mask) - 1
        mask[end] = True
        while cards:
            mask[end - count(rules.full_deck) + lowest(cards)] = True
            cards = without_lowest(cards)


@kernel
def _spot_number(rules: PackedRules, spot: int) -> int:
    return (spot >> 4) * rules.depth + (spot & 15)

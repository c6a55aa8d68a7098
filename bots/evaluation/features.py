"""The network's inputs: a short list of (row, amount), out of `INPUTS` rows.

No row names a card, a colour or a track. Colours and tracks each add to shared rows, and seats
come in the order of play, so positions that differ by any of those symmetries look the same.
"""

import itertools

from bots.evaluation.outlook import HORIZON, NO_PLAN
from bots.evaluation.scene import Scene
from bots.evaluation.values import seat_after
from potion_ai.engine.bits import count
from potion_ai.engine.jit import kernel
from potion_ai.engine.marbles import COLOURS, ONE_OF_EACH, lacking, lane, occupied, total
from potion_ai.engine.state import MAX_SEATS, State
from potion_ai.engine.structs import Struct, field, local
from potion_ai.engine.table import Table
from potion_ai.engine.turn import cards_due, marbles_due

VERSION = 1  # of the meaning of the rows: weights made for another cannot be used
_NEAR = 6  # pairs: plans this near get rows of their own
_MOST_ACTIVE = 224


def _starts(*sizes: int) -> list[int]:
    return [0, *itertools.accumulate(sizes)]


# The first row of each group. A colour's rows cross what two seats want of it (3 × 3) with a count.
_RULES, _BAG, _LAST_MARBLES, _REFILLS, _DECK, _TRACK, _SHOWING, _IN_BAG, _BURSTS, _SEATS = _starts(
    7, 12, 16, 4, 4, 18, 45, 36, 54
)
_AMOUNTS, _POTIONS, _TO_END, _WANTED, _GOING_ON, _MARGIN, _VERDICT, SEAT_ROWS = _starts(
    12, 5, HORIZON + 1, 8, _NEAR, _NEAR + 2, 2 * _NEAR
)
INPUTS = _SEATS + MAX_SEATS * SEAT_ROWS


class Features(Struct):
    size: int = field("i8")
    rows: list[int] = field("i4", _MOST_ACTIVE)
    amounts: list[float] = field("f4", _MOST_ACTIVE)


local_features = local(Features)


def inputs_used(players: int) -> int:
    return _SEATS + players * SEAT_ROWS


@kernel
def _add(features: Features, at: int, row: int, amount: float) -> int:
    """Write one feature, and return where the next goes: over this one, if it is zero."""
    features.rows[at] = row
    features.amounts[at] = amount
    return at + (amount != 0)


@kernel
def describe(state: State, table: Table, scene: Scene, features: Features) -> None:
    at = _describe_supplies(state, table, features, 0)
    at = _describe_board(state, table, scene, features, at)
    for turn in range(table.players):
        at = _describe_seat(state, table, scene, turn, features, at)
    features.size = at


@kernel
def _describe_supplies(state: State, table: Table, features: Features, at: int) -> int:
    refill, cards = marbles_due(state, table), cards_due(state, table)
    bag, showing = total(state.bag) - refill, total(state.showing) + refill
    at = _add(features, at, _RULES, table.collision)
    at = _add(features, at, _RULES + 1, (table.depth - 4) / 4)
    at = _add(features, at, _RULES + 2, table.marker_points / 4)
    at = _add(features, at, _RULES + 3, min(showing, 40) / 16)
    at = _add(features, at, _RULES + 4, min(refill, 16) / 8 * (1 - table.collision))
    at = _add(features, at, _RULES + 5, min(cards, 3))
    at = _add(features, at, _RULES + 6, min(count(state.market) + cards, 6) / 4)
    at = _add(features, at, _BAG + min(bag + 3 >> 2, 11), 1)
    at = _add(features, at, _LAST_MARBLES + min(bag + showing >> 1, 15), 1)
    at = _add(features, at, _REFILLS + min(refill + 3 >> 2, 3), 1)
    return _add(features, at, _DECK + max(0, min(count(state.deck) - cards - 1, 3)), 1)


@kernel
def _describe_board(state: State, table: Table, scene: Scene, features: Features, at: int) -> int:
    fillings = crusts = 0  # marbles between two of one colour, and the lower ones of those two
    for index in range(table.tracks):
        track = state.tracks[index]
        split = track & track >> 2
        fillings += _heap(track & occupied(split) * 2 * ONE_OF_EACH)
        crusts += _heap(split)
        height = min(count(track), 5)
        at = _add(features, at, _TRACK + 3 * height + min(count(split), 2), 1)
    for colour in range(COLOURS):
        wanted = 3 * min(lane(scene.outlooks[0].wants, colour) + 1 >> 1, 2)
        wanted += min(lane(scene.outlooks[1].wants, colour) + 1 >> 1, 2)
        showing = lane(state.showing - scene.free, colour)
        bursts = 2 * min(lane(fillings, colour), 2) * (showing > 1) + (lane(crusts, colour) > 0)
        at = _add(features, at, _SHOWING + 5 * wanted + min(showing, 4), 1)
        at = _add(features, at, _IN_BAG + 4 * wanted + min(lane(state.bag, colour) + 1 >> 1, 3), 1)
        at = _add(features, at, _BURSTS + 6 * wanted + bursts, bursts > 0)
    return at


@kernel
def _heap(track: int) -> int:
    """Count a track's marbles by colour."""
    track -= track >> 1 & 0x555 * ONE_OF_EACH
    track = (track & 0x333 * ONE_OF_EACH) + (track >> 2 & 0x333 * ONE_OF_EACH)
    return track + (track >> 4) + (track >> 8) & 0xF * ONE_OF_EACH


@kernel
def _describe_seat(
    state: State, table: Table, scene: Scene, turn: int, features: Features, at: int
) -> int:
    seat, outlook = seat_after(scene.first, turn, table.players), scene.outlooks[turn]
    rival = rival_soon = -(1 << 20)
    for other in range(table.players):
        if other != turn:
            rival = max(rival, scene.scores[other])
            rival_soon = max(rival_soon, scene.scores[other] + scene.outlooks[other].going_on[1])
    lead = scene.scores[turn] - rival
    held = total(state.cauldrons[seat] + (scene.free if turn == 0 else 0))
    showing = state.showing - scene.free
    first = _SEATS + turn * SEAT_ROWS
    row = first + _AMOUNTS
    at = _add(features, at, row, max(-40, min(lead, 40)) / 8)
    at = _add(features, at, row + 1, min(state.whites[seat], 8) / 2)
    at = _add(features, at, row + 2, min(held, 48) / 12)
    at = _add(features, at, row + 3, min(outlook.worth, 64) / 12)
    at = _add(features, at, row + 4, min(outlook.worth - outlook.own_worth, 32) / 4)
    at = _add(features, at, row + 5, min(outlook.own_now, 64) / 12)
    at = _add(features, at, row + 6, total(lacking(outlook.wants, showing)) / 6)
    at = _add(features, at, row + 7, total(lacking(outlook.wants, showing + state.bag)) / 2)
    at = _add(features, at, row + 8, total(lacking(outlook.needs_to_end, showing)) / 4)
    at = _add(features, at, row + 9, total(lacking(outlook.needs_to_end, showing + state.bag)) / 2)
    at = _add(features, at, row + 10, total(outlook.wants) / 8)
    at = _add(features, at, row + 11, min(count(state.hands[seat]), 8) / 4)
    potions_left = table.potions_to_end - count(state.brewed[seat])
    at = _add(features, at, first + _POTIONS + min(potions_left, 5) - 1, 1)
    at = _add(features, at, first + _TO_END + outlook.pairs_to_end, 1)
    at = _add(features, at, first + _WANTED + min(outlook.pairs_wanted, 7), 1)
    before = 0
    for pairs in range(_NEAR):
        gain = min(outlook.going_on[pairs], 64)
        at = _add(features, at, first + _GOING_ON + pairs, (gain - before) / 8)
        before = gain
        ends = outlook.ending[pairs] != NO_PLAN
        final = scene.scores[turn] + outlook.ending[pairs]
        at = _add(
            features, at, first + _MARGIN + pairs, ends * max(-12, min(final - rival_soon, 12)) / 8
        )
        at = _add(features, at, first + _VERDICT + 2 * pairs + (final > rival), ends)
    at = _add(
        features, at, first + _MARGIN + _NEAR, max(0, min(outlook.ending[_NEAR + 1], 64)) / 16
    )
    return _add(
        features, at, first + _MARGIN + _NEAR + 1, max(0, min(outlook.ending[HORIZON - 1], 64)) / 16
    )

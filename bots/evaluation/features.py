"""The network's inputs: a short list of (row, amount) out of `INPUTS` rows, and a list per colour.

No row names a card, a colour or a track. Tracks add to shared rows, colours pass through shared
weights, and seats come in the order of play, so positions that differ by a symmetry look the same.
A change here needs a new format of the weights' file. An input that is added goes at the end of its
group, so that older weights need only zeros for it.
"""

import itertools
from typing import Any

import numpy as np

from bots.evaluation.outlook import HORIZON, NO_PLAN, VIEWS, pairs_for
from bots.evaluation.scene import Scene
from bots.evaluation.values import seat_after
from potion_ai.engine.bits import count, lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, field, local
from potion_ai.engine.marbles import (
    COLOURS,
    ONE_OF_EACH,
    Marbles,
    colour_of,
    lacking,
    lane,
    marble_at,
    occupied,
    one,
    pairs,
    total,
)
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, State
from potion_ai.engine.turn import cards_due, marbles_due

_NEAR = 6  # pairs: plans this near get rows of their own
_MOST_CONTESTS = 10
_MOST_ACTIVE = 240


def _starts(*sizes: int) -> list[int]:
    return [0, *itertools.accumulate(sizes)]


# The first row of each group.
_RULES, _BAG, _LAST_MARBLES, _REFILLS, _DECK, _TRACK, _CONTEST, _SEATS = _starts(
    7, 12, 16, 4, 4, 18, 25
)
_AMOUNTS, _POTIONS, _TO_END, _PROSPECTS, _GOING_ON, _MARGIN, _VERDICT, _REACH, SEAT_ROWS = _starts(
    10, 5, HORIZON + 1, VIEWS, _NEAR, _NEAR + 2, 2 * _NEAR, 12
)
_ON_BOARD, _FOR_SEAT = 16, VIEWS + 7
# By the layer that reads them: the inputs that come once, and those that come for each seat.
GROUPS = {"weights0": (_ON_BOARD, _FOR_SEAT), "weights1": (_SEATS, SEAT_ROWS)}
COLOUR_INPUTS = _ON_BOARD + MAX_SEATS * _FOR_SEAT
INPUTS = _SEATS + MAX_SEATS * SEAT_ROWS


class Features(Struct):
    size: int = field("i8")
    rows: list[int] = field("i4", _MOST_ACTIVE)
    amounts: list[float] = field("f4", _MOST_ACTIVE)
    colours: Any = field("f4", COLOURS, COLOUR_INPUTS)  # none is negative
    gains: list[Marbles] = field("i8", COLOURS)  # the most that a take of a colour could bring


local_features = local(Features)


def inputs_used(players: int) -> tuple[int, int]:
    """The rows, and the inputs of each colour, that a table of this size uses."""
    return _SEATS + players * SEAT_ROWS, _ON_BOARD + players * _FOR_SEAT


@kernel
def colour_inputs(players: int) -> int:
    return _ON_BOARD + players * _FOR_SEAT


@kernel
def _add(features: Features, at: int, row: int, amount: float) -> int:
    """Write one feature, and return where the next goes: over this one, if it is zero."""
    features.rows[at] = row
    features.amounts[at] = amount
    return at + (amount != 0)


@kernel
def describe(state: State, rules: PackedRules, scene: Scene, features: Features) -> None:
    at = _describe_supplies(state, rules, features, 0)
    at = _describe_board(state, rules, scene, features, at)
    _describe_takes(state, rules, scene, features)
    at = _describe_market(state, rules, scene, features, at)
    for turn in range(rules.players):
        at = _describe_seat(state, rules, scene, turn, features, at)
        at = _describe_reach(state, rules, scene, turn, features, at)
    features.size = at


@kernel
def _describe_supplies(state: State, rules: PackedRules, features: Features, at: int) -> int:
    refill, cards = marbles_due(state, rules), cards_due(state, rules)
    bag, showing = total(state.bag) - refill, total(state.showing) + refill
    at = _add(features, at, _RULES, rules.collision)
    at = _add(features, at, _RULES + 1, (rules.depth - 4) / 4)
    at = _add(features, at, _RULES + 2, rules.marker_points / 4)
    at = _add(features, at, _RULES + 3, min(showing, 40) / 16)
    at = _add(features, at, _RULES + 4, min(refill, 16) / 8 * (1 - rules.collision))
    at = _add(features, at, _RULES + 5, min(cards, 3))
    at = _add(features, at, _RULES + 6, min(count(state.market) + cards, 6) / 4)
    at = _add(features, at, _BAG + min(bag + 3 >> 2, 11), 1)
    at = _add(features, at, _LAST_MARBLES + min(bag + showing >> 1, 15), 1)
    at = _add(features, at, _REFILLS + min(refill + 3 >> 2, 3), 1)
    return _add(features, at, _DECK + max(0, min(count(state.deck) - cards - 1, 3)), 1)


@kernel
def _describe_board(
    state: State, rules: PackedRules, scene: Scene, features: Features, at: int
) -> int:
    fillings = crusts = 0  # marbles between two of one colour, and the lower ones of those two
    lonely = 0  # marbles whose take would empty a track
    for index in range(rules.tracks):
        track = state.tracks[index]
        split = track & track >> 2
        fillings += _heap(track & occupied(split) * 2 * ONE_OF_EACH)
        crusts += _heap(split)
        lonely += track if count(track) == 1 else 0
        at = _add(features, at, _TRACK + 3 * min(count(track), 5) + min(count(split), 2), 1)
    incoming = min(marbles_due(state, rules), 16) / max(total(state.bag), 1)
    for colour in range(COLOURS):
        inputs = features.colours[colour]
        showing, bag = lane(state.showing - scene.free, colour), lane(state.bag, colour)
        inputs[0], inputs[1], inputs[2] = showing > 0, showing > 1, min(showing, 12) / 4
        inputs[3], inputs[4] = min(bag, 16) / 6, min(bag + showing, 6) / 4
        inputs[5] = bag * incoming / 2
        inputs[6] = min(lane(fillings, colour), 2) * (showing > 1)
        inputs[7] = min(lane(crusts, colour), 2)
        inputs[8], inputs[9] = min(lane(lonely, colour), 2), min(lane(scene.free, colour), 4) / 2
        for turn in range(rules.players):
            first = _ON_BOARD + turn * _FOR_SEAT
            for view in range(VIEWS + 1):
                inputs[first + view] = scene.outlooks[turn].desires[view, colour]
            held = state.cauldrons[seat_after(scene.first, turn, rules.players)]
            inputs[first + VIEWS + 1] = min(lane(held, colour), 16) / 6
    return at


@kernel
def _describe_takes(state: State, rules: PackedRules, scene: Scene, features: Features) -> None:
    """What each colour would set off, and the short tracks, whose end brings a refill."""
    showing, gains = state.showing - scene.free, features.gains
    for colour in range(COLOURS):
        gains[colour] = 2 * one(colour) * (lane(showing, colour) > 1)
    twos = threes = standing = emptying = freed = 0
    for index in range(rules.tracks):
        track = state.tracks[index]
        size, heap = count(track), _heap(track)
        twos += heap if size == 2 else 0
        threes += heap if size == 3 else 0
        standing += _heap(pairs(track))
        wide = occupied(track & track >> 3) & occupied(pairs(track)) >> 1  # around a pair
        places = (occupied(track & track >> 2) | wide) * (rules.collision | (pairs(track) == 0))
        while places:
            place = lowest(places)
            places = without_lowest(places)
            crust, filling = marble_at(track, place), marble_at(track, place + 1)
            if gains[colour_of(filling)]:
                gains[colour_of(filling)] += 2 * crust
                freed += crust
                emptying += filling if size == 3 + (wide >> place & 1) else 0
    for colour in range(COLOURS):
        inputs = features.colours[colour]
        inputs[10], inputs[11] = min(lane(twos, colour), 3), min(lane(threes, colour), 4) / 2
        inputs[12], inputs[13] = min(lane(standing, colour), 2), min(lane(emptying, colour), 2)
        inputs[14], inputs[15] = min(lane(freed, colour), 2), lane(showing, colour) & 1


@kernel
def _describe_reach(
    state: State, rules: PackedRules, scene: Scene, turn: int, features: Features, at: int
) -> int:
    """How far one take would bring a seat toward its best plan, and toward the game's end."""
    outlook = scene.outlooks[turn]
    whites = state.whites[seat_after(scene.first, turn, rules.players)]
    to_end, wants = outlook.race.needs_to_end, outlook.wants
    nearest = nearest_end = 5
    for colour in range(COLOURS):
        gain, inputs = features.gains[colour], features.colours[colour]
        left, left_to_end = lacking(wants, gain), lacking(to_end, gain)
        nearest = min(nearest, pairs_for(left, whites))
        nearest_end = min(nearest_end, pairs_for(left_to_end, whites))
        first, desired = _ON_BOARD + turn * _FOR_SEAT + VIEWS + 2, np.float32(0)
        for other in range(COLOURS):
            desired += outlook.desires[1, other] * np.float32(lane(gain, other) > 0)
        inputs[first] = desired
        inputs[first + 1], inputs[first + 2] = lane(to_end, colour) / 4, lane(wants, colour) / 4
        inputs[first + 3] = total(to_end - left_to_end) / 4
        inputs[first + 4] = total(wants - left) / 4
    row = _SEATS + turn * SEAT_ROWS + _REACH
    at = _add(features, at, row + nearest, 1)
    return _add(features, at, row + 6 + nearest_end, outlook.race.pairs_to_end < HORIZON)


@kernel
def _describe_market(
    state: State, rules: PackedRules, scene: Scene, features: Features, at: int
) -> int:
    """The race for each market card, between the seat that takes next and the one that just did."""
    last = seat_after(scene.first, rules.players - 1, rules.players)
    cards = state.market
    for _ in range(min(count(cards), _MOST_CONTESTS)):
        card = lowest(cards)
        cards = without_lowest(cards)
        first = lacking(rules.needs[card], state.cauldrons[scene.first] + scene.free)
        second = lacking(rules.needs[card], state.cauldrons[last])
        near = min(pairs_for(first, state.whites[scene.first]), 4)
        far = min(pairs_for(second, state.whites[last]), 4)
        at = _add(features, at, _CONTEST + 5 * near + far, min(rules.points[card] + 2, 24) / 8)
    return at


@kernel
def _heap(track: int) -> int:
    """Count a track's marbles by colour."""
    track -= track >> 1 & 0x555 * ONE_OF_EACH
    track = (track & 0x333 * ONE_OF_EACH) + (track >> 2 & 0x333 * ONE_OF_EACH)
    return track + (track >> 4) + (track >> 8) & 0xF * ONE_OF_EACH


@kernel
def _describe_seat(
    state: State, rules: PackedRules, scene: Scene, turn: int, features: Features, at: int
) -> int:
    seat, outlook = seat_after(scene.first, turn, rules.players), scene.outlooks[turn]
    rival = rival_soon = -(1 << 20)
    for other in range(rules.players):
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
    at = _add(features, at, row + 7, total(lacking(outlook.wants, showing + state.bag)) / 2)
    at = _add(features, at, row + 8, total(lacking(outlook.race.needs_to_end, showing)) / 4)
    at = _add(
        features, at, row + 9, total(lacking(outlook.race.needs_to_end, showing + state.bag)) / 2
    )
    at = _add(features, at, row + 6, min(count(state.hands[seat]), 8) / 4)
    potions_left = rules.potions_to_end - count(state.brewed[seat])
    at = _add(features, at, first + _POTIONS + min(potions_left, 5) - 1, 1)
    at = _add(features, at, first + _TO_END + outlook.race.pairs_to_end, 1)
    for view in range(VIEWS):
        at = _add(features, at, first + _PROSPECTS + view, outlook.prospects[view] / 6)
    before = 0
    for ahead in range(_NEAR):
        gain = min(outlook.going_on[ahead], 64)
        at = _add(features, at, first + _GOING_ON + ahead, (gain - before) / 8)
        before = gain
        ends = outlook.ending[ahead] != NO_PLAN
        final = scene.scores[turn] + outlook.ending[ahead]
        at = _add(
            features, at, first + _MARGIN + ahead, ends * max(-12, min(final - rival_soon, 12)) / 8
        )
        at = _add(features, at, first + _VERDICT + 2 * ahead + (final > rival), ends)
    at = _add(
        features, at, first + _MARGIN + _NEAR, max(0, min(outlook.ending[_NEAR + 1], 64)) / 16
    )
    return _add(
        features, at, first + _MARGIN + _NEAR + 1, max(0, min(outlook.ending[HORIZON - 1], 64)) / 16
    )

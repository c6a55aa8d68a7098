"""Describing one seat to the network. `turn` is its place in the order of play."""

import numpy as np

from bots.evaluation.inputs import (
    AMOUNTS,
    BY_PAIR,
    BY_TAKE,
    FOR_SEAT,
    GOING_ON,
    MARGIN,
    MOST_CARDS,
    NEAR,
    NEW_CARD,
    OFFER,
    ON_BOARD,
    OWN_WIN,
    POTIONS,
    PROSPECTS,
    REACH,
    SEAT_ROWS,
    SEATS,
    SHORT,
    TO_END,
    VERDICT,
    Features,
    add,
)
from bots.evaluation.outlook import HORIZON, NO_PLAN, SOON, VIEWS, pairs_for
from bots.evaluation.scene import Scene, held_by
from bots.evaluation.values import seat_after
from potion_ai.engine.bits import count, lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.constants import MAX_NEED
from potion_ai.engine.marbles import COLOURS, lacking, lane, one, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import State
from potion_ai.engine.turn import affordable, cards_due


@kernel
def describe_seat(
    state: State, rules: PackedRules, scene: Scene, turn: int, features: Features, at: int
) -> int:
    rivals = _rivals(rules, scene, turn)
    at = _describe_plans(state, rules, scene, turn, rivals, features, at)
    at = _describe_reach(state, rules, scene, turn, features, at)
    at = _describe_offer(state, rules, scene, turn, features, at)
    return _describe_pairs(scene, turn, rivals, features, at)


@kernel
def _describe_plans(
    state: State,
    rules: PackedRules,
    scene: Scene,
    turn: int,
    rivals: tuple[int, int],
    features: Features,
    at: int,
) -> int:
    """What a seat has, and what its plans would make of that."""
    seat, outlook = seat_after(scene.first, turn, rules.players), scene.outlooks[turn]
    rival, rival_soon = rivals
    lead = scene.scores[turn] - rival
    held = total(held_by(state, scene, seat))
    showing = state.showing - scene.free
    first = SEATS + turn * SEAT_ROWS
    row = first + AMOUNTS
    at = add(features, at, row, max(-40, min(lead, 40)) / 8)
    at = add(features, at, row + 1, min(state.whites[seat], 8) / 2)
    at = add(features, at, row + 2, min(held, 48) / 12)
    at = add(features, at, row + 3, min(outlook.worth, 64) / 12)
    at = add(features, at, row + 4, min(outlook.worth - outlook.own_worth, 32) / 4)
    at = add(features, at, row + 5, min(outlook.own_now, 64) / 12)
    at = add(features, at, row + 7, total(lacking(outlook.wants, showing + state.bag)) / 2)
    at = add(features, at, row + 8, total(lacking(outlook.race.needs_to_end, showing)) / 4)
    at = add(
        features, at, row + 9, total(lacking(outlook.race.needs_to_end, showing + state.bag)) / 2
    )
    at = add(features, at, row + 6, min(count(state.hands[seat]), 8) / 4)
    potions_left = rules.potions_to_end - count(state.brewed[seat])
    at = add(features, at, first + POTIONS + min(potions_left, 5) - 1, 1)
    at = add(features, at, first + TO_END + outlook.race.pairs_to_end, 1)
    for view in range(VIEWS):
        at = add(features, at, first + PROSPECTS + view, outlook.prospects[view] / 6)
    before = 0
    for ahead in range(NEAR):
        gain = min(outlook.going_on[ahead], 64)
        at = add(features, at, first + GOING_ON + ahead, (gain - before) / 8)
        before = gain
        ends = outlook.ending[ahead] != NO_PLAN
        final = scene.scores[turn] + outlook.ending[ahead]
        at = add(
            features, at, first + MARGIN + ahead, ends * max(-12, min(final - rival_soon, 12)) / 8
        )
        at = add(features, at, first + VERDICT + 2 * ahead + (final > rival), ends)
    at = add(features, at, first + MARGIN + NEAR, max(0, min(outlook.ending[NEAR + 1], 64)) / 16)
    return add(
        features, at, first + MARGIN + NEAR + 1, max(0, min(outlook.ending[HORIZON - 1], 64)) / 16
    )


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
        first, desired = ON_BOARD + turn * FOR_SEAT + BY_TAKE, np.float32(0)
        for other in range(COLOURS):
            desired += outlook.desires[1, other] * np.float32(lane(gain, other) > 0)
        inputs[first] = desired
        inputs[first + 1], inputs[first + 2] = lane(to_end, colour) / 4, lane(wants, colour) / 4
        inputs[first + 3] = total(to_end - left_to_end) / 4
        inputs[first + 4] = total(wants - left) / 4
    row = SEATS + turn * SEAT_ROWS + REACH
    at = add(features, at, row + nearest, 1)
    return add(features, at, row + 6 + nearest_end, outlook.race.pairs_to_end < HORIZON)


@kernel
def _describe_offer(
    state: State, rules: PackedRules, scene: Scene, turn: int, features: Features, at: int
) -> int:
    """Each card that a seat could brew, by its place, distance and kind; and the card to come."""
    seat, first = seat_after(scene.first, turn, rules.players), SEATS + turn * SEAT_ROWS
    held, whites = held_by(state, scene, seat), state.whites[seat]
    cards, showing = state.hands[seat] | state.market, state.showing - scene.free
    for _ in range(min(count(cards), MOST_CARDS)):
        card = lowest(cards)
        cards = without_lowest(cards)
        missing, points = lacking(rules.needs[card], held), rules.points[card]
        place = 5 * (state.market >> card & 1) + min(pairs_for(missing, whites), 4)
        kind = 3 * min(rules.stars[card], 2) + (points > 3) + (points > 6)
        at = add(features, at, first + OFFER + 9 * place + kind, 1)
        at = add(features, at, first + SHORT + place, total(lacking(missing, showing)) > whites)
    if cards_due(state, rules):
        whites = min(whites, MAX_NEED - 2)  # with the pair, the most that `affordable` takes
        now, soon = affordable(rules, state.deck, held, whites), 0
        for colour in range(COLOURS):
            soon |= affordable(rules, state.deck, held + 2 * one(colour), whites)
        at = add(features, at, first + NEW_CARD, 4 * count(now) / count(state.deck))
        at = add(features, at, first + NEW_CARD + 1, 4 * count(soon) / count(state.deck))
    return at


@kernel
def _describe_pairs(
    scene: Scene, turn: int, rivals: tuple[int, int], features: Features, at: int
) -> int:
    """What a pair of each colour would let a seat brew soon, and whether that would win."""
    outlook, (rival, rival_soon) = scene.outlooks[turn], rivals
    to_win = max(rival - scene.scores[turn], NO_PLAN)
    to_be_safe = max(rival_soon - scene.scores[turn], NO_PLAN)
    first = ON_BOARD + turn * FOR_SEAT + BY_PAIR
    for pairs in range(SOON):
        row = SEATS + turn * SEAT_ROWS + OWN_WIN + pairs
        at = add(features, at, row, outlook.own_ending[pairs] > to_win)
        for colour in range(COLOURS):
            inputs, ending = features.colours[colour], outlook.after_pair[1, pairs, colour]
            more = outlook.after_pair[0, pairs, colour] - outlook.going_on[pairs]
            inputs[first + pairs] = min(more, 12) / 6
            inputs[first + SOON + pairs] = ending > to_win
            if pairs:
                inputs[first + 2 * SOON + pairs - 1] = ending > to_be_safe
    return at


@kernel
def _rivals(rules: PackedRules, scene: Scene, turn: int) -> tuple[int, int]:
    """The best score of the other seats: now, and with one more pair."""
    rival = rival_soon = -(1 << 20)
    for other in range(rules.players):
        if other != turn:
            rival = max(rival, scene.scores[other])
            rival_soon = max(rival_soon, scene.scores[other] + scene.outlooks[other].going_on[1])
    return rival, rival_soon

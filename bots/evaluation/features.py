"""Encoding a position as the network's inputs: first the whole table, then each seat.

`at` is the index of the next sparse input, and `turn` is a seat's place in the order of play.
"""

import numpy as np

from bots.evaluation.eval_context import EvalContext, held_by
from bots.evaluation.inputs import (
    AMOUNTS,
    BAG,
    BY_PAIR,
    BY_TAKE,
    CONTEST,
    DECK,
    DEMAND,
    FOR_SEAT,
    GOING_ON,
    HELD,
    LAST_MARBLES,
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
    REFILLS,
    RULES,
    SEAT_ROWS,
    SEATS,
    SHORT,
    TO_END,
    TRACK,
    VERDICT,
    Features,
    add_input,
)
from bots.evaluation.outlook import HORIZON, NO_PLAN, SOON, VIEWS, pairs_for
from bots.evaluation.values import seat_after
from potion_ai.engine.bits import count, lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.constants import MAX_NEED
from potion_ai.engine.marbles import (
    COLOURS,
    ONE_OF_EACH,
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
from potion_ai.engine.state import State
from potion_ai.engine.turn import affordable, cards_due, marbles_due


@kernel
def encode_position(
    state: State, rules: PackedRules, context: EvalContext, features: Features
) -> None:
    at = _encode_supplies(state, rules, features, 0)
    at = _encode_board(state, rules, context, features, at)
    _encode_takes(state, rules, context, features)
    at = _encode_market(state, rules, context, features, at)
    for turn in range(rules.players):
        at = _encode_seat(state, rules, context, turn, features, at)
    features.size = at


@kernel
def _encode_supplies(state: State, rules: PackedRules, features: Features, at: int) -> int:
    refill, cards = marbles_due(state, rules), cards_due(state, rules)
    bag, showing = total(state.bag) - refill, total(state.showing) + refill
    at = add_input(features, at, RULES, rules.collision)
    at = add_input(features, at, RULES + 1, (rules.depth - 4) / 4)
    at = add_input(features, at, RULES + 2, rules.marker_points / 4)
    at = add_input(features, at, RULES + 3, min(showing, 40) / 16)
    at = add_input(features, at, RULES + 4, min(refill, 16) / 8 * (1 - rules.collision))
    at = add_input(features, at, RULES + 5, min(cards, 3))
    at = add_input(features, at, RULES + 6, min(count(state.market) + cards, 6) / 4)
    at = add_input(features, at, BAG + min(bag + 3 >> 2, 11), 1)
    at = add_input(features, at, LAST_MARBLES + min(bag + showing >> 1, 15), 1)
    at = add_input(features, at, REFILLS + min(refill + 3 >> 2, 3), 1)
    return add_input(features, at, DECK + max(0, min(count(state.deck) - cards - 1, 3)), 1)


@kernel
def _encode_board(
    state: State, rules: PackedRules, context: EvalContext, features: Features, at: int
) -> int:
    # In a pattern such as red, blue, red, blue is the middle colour and red is the outer one.
    middles = outers = 0
    singles = 0  # marbles that are alone in their track
    for index in range(rules.tracks):
        track = state.tracks[index]
        split = track & track >> 2
        middles += _by_colour(track & occupied(split) * 2 * ONE_OF_EACH)
        outers += _by_colour(split)
        singles += track if count(track) == 1 else 0
        at = add_input(features, at, TRACK + 3 * min(count(track), 5) + min(count(split), 2), 1)
    incoming = min(marbles_due(state, rules), 16) / max(total(state.bag), 1)
    for colour in range(COLOURS):
        inputs = features.colours[colour]
        showing, bag = lane(state.showing - context.free, colour), lane(state.bag, colour)
        inputs[0], inputs[1], inputs[2] = showing > 0, showing > 1, min(showing, 12) / 4
        inputs[3], inputs[4] = min(bag, 16) / 6, min(bag + showing, 6) / 4
        inputs[5] = bag * incoming / 2
        inputs[6] = min(lane(middles, colour), 2) * (showing > 1)
        inputs[7] = min(lane(outers, colour), 2)
        inputs[8], inputs[9] = min(lane(singles, colour), 2), min(lane(context.free, colour), 4) / 2
        for turn in range(rules.players):
            first = ON_BOARD + turn * FOR_SEAT
            for view in range(VIEWS + 1):
                inputs[first + DEMAND + view] = context.outlooks[turn].demand[view, colour]
            held = state.cauldrons[seat_after(context.first, turn, rules.players)]
            inputs[first + HELD] = min(lane(held, colour), 16) / 6
    return at


@kernel
def _encode_takes(
    state: State, rules: PackedRules, context: EvalContext, features: Features
) -> None:
    """Encode the explosions that each colour could cause, and the nearly empty tracks."""
    showing, gains = state.showing - context.free, features.gains
    for colour in range(COLOURS):
        gains[colour] = 2 * one(colour) * (lane(showing, colour) > 1)
    twos = threes = standing = emptying = freed = 0
    for index in range(rules.tracks):
        track = state.tracks[index]
        size, marbles = count(track), _by_colour(track)
        twos += marbles if size == 2 else 0
        threes += marbles if size == 3 else 0
        standing += _by_colour(pairs(track))
        wide = occupied(track & track >> 3) & occupied(pairs(track)) >> 1  # around a pair
        places = (occupied(track & track >> 2) | wide) * (rules.collision | (pairs(track) == 0))
        while places:
            place = lowest(places)
            places = without_lowest(places)
            outer, middle = marble_at(track, place), marble_at(track, place + 1)
            if gains[colour_of(middle)]:
                gains[colour_of(middle)] += 2 * outer
                freed += outer
                emptying += middle if size == 3 + (wide >> place & 1) else 0
    for colour in range(COLOURS):
        inputs = features.colours[colour]
        inputs[10], inputs[11] = min(lane(twos, colour), 3), min(lane(threes, colour), 4) / 2
        inputs[12], inputs[13] = min(lane(standing, colour), 2), min(lane(emptying, colour), 2)
        inputs[14], inputs[15] = min(lane(freed, colour), 2), lane(showing, colour) & 1


@kernel
def _encode_market(
    state: State, rules: PackedRules, context: EvalContext, features: Features, at: int
) -> int:
    """Encode how near the next seat and the previous seat are to each market card."""
    last = seat_after(context.first, rules.players - 1, rules.players)
    cards = state.market
    for _ in range(min(count(cards), MOST_CARDS)):
        card = lowest(cards)
        cards = without_lowest(cards)
        first = lacking(rules.needs[card], held_by(state, context, context.first))
        second = lacking(rules.needs[card], state.cauldrons[last])
        near = min(pairs_for(first, state.whites[context.first]), 4)
        far = min(pairs_for(second, state.whites[last]), 4)
        at = add_input(features, at, CONTEST + 5 * near + far, min(rules.points[card] + 2, 24) / 8)
    return at


@kernel
def _by_colour(track: int) -> int:
    """Count a track's marbles by colour."""
    track -= track >> 1 & 0x555 * ONE_OF_EACH
    track = (track & 0x333 * ONE_OF_EACH) + (track >> 2 & 0x333 * ONE_OF_EACH)
    return track + (track >> 4) + (track >> 8) & 0xF * ONE_OF_EACH


@kernel
def _encode_seat(
    state: State, rules: PackedRules, context: EvalContext, turn: int, features: Features, at: int
) -> int:
    rivals = _rivals(rules, context, turn)
    at = _encode_plans(state, rules, context, turn, rivals, features, at)
    at = _encode_reach(state, rules, context, turn, features, at)
    at = _encode_offer(state, rules, context, turn, features, at)
    return _encode_pairs(context, turn, rivals, features, at)


@kernel
def _encode_plans(
    state: State,
    rules: PackedRules,
    context: EvalContext,
    turn: int,
    rivals: tuple[int, int],
    features: Features,
    at: int,
) -> int:
    """Encode what a seat holds, and what its plans would gain."""
    seat, outlook = seat_after(context.first, turn, rules.players), context.outlooks[turn]
    rival, rival_soon = rivals
    lead = context.scores[turn] - rival
    held = total(held_by(state, context, seat))
    showing = state.showing - context.free
    first = SEATS + turn * SEAT_ROWS
    row = first + AMOUNTS
    at = add_input(features, at, row, max(-40, min(lead, 40)) / 8)
    at = add_input(features, at, row + 1, min(state.whites[seat], 8) / 2)
    at = add_input(features, at, row + 2, min(held, 48) / 12)
    at = add_input(features, at, row + 3, min(outlook.worth, 64) / 12)
    at = add_input(features, at, row + 4, min(outlook.worth - outlook.own_worth, 32) / 4)
    at = add_input(features, at, row + 5, min(outlook.own_now, 64) / 12)
    at = add_input(features, at, row + 7, total(lacking(outlook.wants, showing + state.bag)) / 2)
    to_end = outlook.race.needs_to_end
    at = add_input(features, at, row + 8, total(lacking(to_end, showing)) / 4)
    at = add_input(features, at, row + 9, total(lacking(to_end, showing + state.bag)) / 2)
    at = add_input(features, at, row + 6, min(count(state.hands[seat]), 8) / 4)
    potions_left = rules.potions_to_end - count(state.brewed[seat])
    at = add_input(features, at, first + POTIONS + min(potions_left, 5) - 1, 1)
    at = add_input(features, at, first + TO_END + outlook.race.pairs_to_end, 1)
    for view in range(VIEWS):
        at = add_input(features, at, first + PROSPECTS + view, outlook.prospects[view] / 6)
    before = 0
    for ahead in range(NEAR):
        gain = min(outlook.going_on[ahead], 64)
        at = add_input(features, at, first + GOING_ON + ahead, (gain - before) / 8)
        before = gain
        ends = outlook.ending[ahead] != NO_PLAN
        final = context.scores[turn] + outlook.ending[ahead]
        margin = max(-12, min(final - rival_soon, 12))
        at = add_input(features, at, first + MARGIN + ahead, ends * margin / 8)
        at = add_input(features, at, first + VERDICT + 2 * ahead + (final > rival), ends)
    row = first + MARGIN + NEAR
    at = add_input(features, at, row, max(0, min(outlook.ending[NEAR + 1], 64)) / 16)
    return add_input(features, at, row + 1, max(0, min(outlook.ending[HORIZON - 1], 64)) / 16)


@kernel
def _encode_reach(
    state: State, rules: PackedRules, context: EvalContext, turn: int, features: Features, at: int
) -> int:
    """Encode how much nearer one take would bring a seat to its best plan, and to the end."""
    outlook = context.outlooks[turn]
    whites = state.whites[seat_after(context.first, turn, rules.players)]
    to_end, wants = outlook.race.needs_to_end, outlook.wants
    nearest = nearest_end = 5
    for colour in range(COLOURS):
        gain, inputs = features.gains[colour], features.colours[colour]
        left, left_to_end = lacking(wants, gain), lacking(to_end, gain)
        nearest = min(nearest, pairs_for(left, whites))
        nearest_end = min(nearest_end, pairs_for(left_to_end, whites))
        first, desired = ON_BOARD + turn * FOR_SEAT + BY_TAKE, np.float32(0)
        for other in range(COLOURS):
            desired += outlook.demand[1, other] * np.float32(lane(gain, other) > 0)
        inputs[first] = desired
        inputs[first + 1], inputs[first + 2] = lane(to_end, colour) / 4, lane(wants, colour) / 4
        inputs[first + 3] = total(to_end - left_to_end) / 4
        inputs[first + 4] = total(wants - left) / 4
    row = SEATS + turn * SEAT_ROWS + REACH
    at = add_input(features, at, row + nearest, 1)
    return add_input(features, at, row + 6 + nearest_end, outlook.race.pairs_to_end < HORIZON)


@kernel
def _encode_offer(
    state: State, rules: PackedRules, context: EvalContext, turn: int, features: Features, at: int
) -> int:
    """Encode each card of the hand and market by distance and kind, and the next card drawn."""
    seat, first = seat_after(context.first, turn, rules.players), SEATS + turn * SEAT_ROWS
    held, whites = held_by(state, context, seat), state.whites[seat]
    cards, showing = state.hands[seat] | state.market, state.showing - context.free
    for _ in range(min(count(cards), MOST_CARDS)):
        card = lowest(cards)
        cards = without_lowest(cards)
        missing, points = lacking(rules.needs[card], held), rules.points[card]
        place = 5 * (state.market >> card & 1) + min(pairs_for(missing, whites), 4)
        kind = 3 * min(rules.stars[card], 2) + (points > 3) + (points > 6)
        at = add_input(features, at, first + OFFER + 9 * place + kind, 1)
        at = add_input(
            features, at, first + SHORT + place, total(lacking(missing, showing)) > whites
        )
    if cards_due(state, rules):
        # leave room for the pair within the limit of `affordable`
        whites = min(whites, MAX_NEED - 2)
        now, soon = affordable(rules, state.deck, held, whites), 0
        for colour in range(COLOURS):
            soon |= affordable(rules, state.deck, held + 2 * one(colour), whites)
        at = add_input(features, at, first + NEW_CARD, 4 * count(now) / count(state.deck))
        at = add_input(features, at, first + NEW_CARD + 1, 4 * count(soon) / count(state.deck))
    return at


@kernel
def _encode_pairs(
    context: EvalContext, turn: int, rivals: tuple[int, int], features: Features, at: int
) -> int:
    """Encode what a pair of each colour would let a seat brew, and whether that would win."""
    outlook, (rival, rival_soon) = context.outlooks[turn], rivals
    to_win = max(rival - context.scores[turn], NO_PLAN)
    to_be_safe = max(rival_soon - context.scores[turn], NO_PLAN)
    first = ON_BOARD + turn * FOR_SEAT + BY_PAIR
    for ahead in range(SOON):
        row = SEATS + turn * SEAT_ROWS + OWN_WIN + ahead
        at = add_input(features, at, row, outlook.own_ending[ahead] > to_win)
        for colour in range(COLOURS):
            inputs, ending = features.colours[colour], outlook.after_pair[1, ahead, colour]
            more = outlook.after_pair[0, ahead, colour] - outlook.going_on[ahead]
            inputs[first + ahead] = min(more, 12) / 6
            inputs[first + SOON + ahead] = ending > to_win
            if ahead:
                inputs[first + 2 * SOON + ahead - 1] = ending > to_be_safe
    return at


@kernel
def _rivals(rules: PackedRules, context: EvalContext, turn: int) -> tuple[int, int]:
    """The best score of the other seats: now, and with one more pair."""
    rival = rival_soon = -(1 << 20)
    for other in range(rules.players):
        if other != turn:
            rival = max(rival, context.scores[other])
            rival_soon = max(
                rival_soon, context.scores[other] + context.outlooks[other].going_on[1]
            )
    return rival, rival_soon

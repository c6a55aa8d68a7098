"""Encoding a position as the network's inputs: first the whole table, then each seat.

`turn` is a seat's place in the order of play. An input of the colours is computed for all five at
once. No sparse input may exceed `MOST_AMOUNT`, and no input of a colour 12 × `UNIT`.
"""

from bots.evaluation.eval_context import EvalContext, held_by
from bots.evaluation.inputs import (
    AMOUNTS,
    BAG,
    BY_PAIR,
    BY_TAKE,
    CONTEST,
    DECK,
    DEMAND,
    GOING_ON,
    HELD,
    LAST_MARBLES,
    MARGIN,
    NEAR,
    NEW_CARD,
    OFFER,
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
)
from bots.evaluation.lanes import Lanes, above, capped
from bots.evaluation.outlook import HORIZON, MOST_CARDS, NO_PLAN, SOON, UNIT, VIEWS, pairs_for
from bots.evaluation.values import seat_after
from potion_ai.engine.bits import count, lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.marbles import (
    COLOURS,
    LANE_MASK,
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
from potion_ai.engine.state import State
from potion_ai.engine.turn import cards_due, marbles_due


@kernel
def encode_position(
    state: State, rules: PackedRules, context: EvalContext, features: Features
) -> None:
    for row in range(SEATS):
        features.table[row] = 0
    _encode_supplies(state, rules, features)
    _encode_board(state, rules, context, features)
    _encode_takes(state, rules, context, features)
    _encode_market(state, rules, context, features)
    for turn in range(rules.players):
        if features.outlook_keys[turn] != context.outlooks[turn].race.key:
            _encode_outlook(state, rules, context, turn, features)
        # These groups are written only where they are not zero.
        for row in range(MARGIN, MARGIN + NEAR):
            features.seats[turn, row] = 0
        for row in range(VERDICT, OFFER):
            features.seats[turn, row] = 0
        rivals = _rivals(rules, context, turn)
        _encode_plans(state, rules, context, turn, rivals, features)
        _encode_reach(state, rules, context, turn, features)
        _encode_offer(state, rules, context, turn, features)
        _encode_pairs(context, turn, rivals, features)


@kernel
def _encode_supplies(state: State, rules: PackedRules, features: Features) -> None:
    refill, cards = marbles_due(state, rules), cards_due(state, rules)
    bag, showing = total(state.bag) - refill, total(state.showing) + refill
    amounts = features.table
    amounts[RULES] = rules.collision * UNIT
    amounts[RULES + 1] = (rules.depth - 4) * (UNIT // 4)
    amounts[RULES + 2] = rules.marker_points * (UNIT // 4)
    amounts[RULES + 3] = min(showing, 40) * (UNIT // 16)
    amounts[RULES + 4] = min(refill, 16) * (UNIT // 8) * (1 - rules.collision)
    amounts[RULES + 5] = min(cards, 3) * UNIT
    amounts[RULES + 6] = min(count(state.market) + cards, 6) * (UNIT // 4)
    amounts[BAG + min(bag + 3 >> 2, 11)] = UNIT
    amounts[LAST_MARBLES + min(bag + showing >> 1, 15)] = UNIT
    amounts[REFILLS + min(refill + 3 >> 2, 3)] = UNIT
    amounts[DECK + max(0, min(count(state.deck) - cards - 1, 3))] = UNIT
    incoming = 0  # half of the marbles of each colour that the refill is expected to bring
    if refill:
        share = min(refill, 16) * (UNIT // 2) / total(state.bag)
        for colour in range(COLOURS):
            incoming += int(lane(state.bag, colour) * share + 0.5) * one(colour)
    features.board[5] = incoming


@kernel
def _encode_board(
    state: State, rules: PackedRules, context: EvalContext, features: Features
) -> None:
    # In a pattern such as red, blue, red, blue is the middle colour and red is the outer one.
    middles = outers = 0
    singles = 0  # marbles that are alone in their track
    for index in range(rules.tracks):
        track = state.tracks[index]
        split = track & track >> 2
        middles += _by_colour(track & occupied(split) * 2 * ONE_OF_EACH)
        outers += _by_colour(split)
        singles += track if count(track) == 1 else 0
        features.table[TRACK + 3 * min(count(track), 5) + min(count(split), 2)] += UNIT
    inputs, showing = features.board, state.showing - context.free
    inputs[0], inputs[1] = above(showing, 0) * UNIT, above(showing, 1) * UNIT
    inputs[2] = capped(showing, 12) * (UNIT // 4)
    inputs[3] = capped(state.bag, 16) * (UNIT // 6)
    inputs[4] = capped(state.bag + showing, 6) * (UNIT // 4)
    inputs[6] = (capped(middles, 2) & above(showing, 1) * LANE_MASK) * UNIT
    inputs[7], inputs[8] = capped(outers, 2) * UNIT, capped(singles, 2) * UNIT
    inputs[9] = capped(context.free, 4) * (UNIT // 2)


@kernel
def _encode_takes(
    state: State, rules: PackedRules, context: EvalContext, features: Features
) -> None:
    """Encode the explosions that each colour could cause, and the nearly empty tracks."""
    showing, gains = state.showing - context.free, features.gains
    for colour in range(COLOURS):
        gains[colour] = 2 * (above(showing, 1) & one(colour))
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
            if above(showing, 1) & middle:
                gains[colour_of(outer)] += 2 * middle
                freed += outer
                emptying += middle if size == 3 + (wide >> place & 1) else 0
    inputs = features.board
    inputs[10], inputs[11] = capped(twos, 3) * UNIT, capped(threes, 4) * (UNIT // 2)
    inputs[12], inputs[13] = capped(standing, 2) * UNIT, capped(emptying, 2) * UNIT
    inputs[14], inputs[15] = capped(freed, 2) * UNIT, (showing & ONE_OF_EACH) * UNIT


@kernel
def _encode_market(
    state: State, rules: PackedRules, context: EvalContext, features: Features
) -> None:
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
        features.table[CONTEST + 5 * near + far] += min(rules.points[card] + 2, 24) * (UNIT // 8)


@kernel
def _by_colour(track: int) -> int:
    """Count a track's marbles by colour."""
    track -= track >> 1 & 0x555 * ONE_OF_EACH
    track = (track & 0x333 * ONE_OF_EACH) + (track >> 2 & 0x333 * ONE_OF_EACH)
    return track + (track >> 4) + (track >> 8) & 0xF * ONE_OF_EACH


@kernel
def _encode_outlook(
    state: State, rules: PackedRules, context: EvalContext, turn: int, features: Features
) -> None:
    """Encode what a seat holds, and what its plans would gain. `outlook_key` covers all this."""
    seat, outlook = seat_after(context.first, turn, rules.players), context.outlooks[turn]
    amounts, inputs = features.seats[turn], features.seat_colours[turn]
    features.outlook_keys[turn] = outlook.race.key
    for row in range(SEAT_ROWS):
        amounts[row] = 0
    amounts[AMOUNTS + 1] = min(state.whites[seat], 8) * (UNIT // 2)
    amounts[AMOUNTS + 2] = min(total(held_by(state, context, seat)), 48) * (UNIT // 12)
    amounts[AMOUNTS + 3] = min(outlook.worth, 256) * (UNIT // 48)
    amounts[AMOUNTS + 4] = min(outlook.worth - outlook.own_worth, 128) * (UNIT // 16)
    amounts[AMOUNTS + 5] = min(outlook.own_now, 64) * (UNIT // 12)
    amounts[AMOUNTS + 6] = min(count(state.hands[seat]), 8) * (UNIT // 4)
    amounts[POTIONS + min(rules.potions_to_end - count(state.brewed[seat]), 5) - 1] = UNIT
    amounts[TO_END + outlook.race.pairs_to_end] = UNIT
    for view in range(VIEWS):
        amounts[PROSPECTS + view] = outlook.prospects[view]
    before = 0
    for ahead in range(NEAR):
        gain = min(outlook.going_on[ahead], 64)
        amounts[GOING_ON + ahead] = (gain - before) * (UNIT // 8)
        before = gain
    amounts[MARGIN + NEAR] = max(0, min(outlook.ending[NEAR + 1], 64)) * (UNIT // 16)
    amounts[MARGIN + NEAR + 1] = max(0, min(outlook.ending[HORIZON - 1], 64)) * (UNIT // 16)
    for index in range(outlook.cards):
        amounts[OFFER + 9 * outlook.places[index] + outlook.kinds[index]] += UNIT
    for view in range(VIEWS + 1):
        inputs[DEMAND + view] = outlook.demand[view]
    inputs[BY_TAKE + 1] = outlook.race.needs_to_end * (UNIT // 4)
    inputs[BY_TAKE + 2] = outlook.wants * (UNIT // 4)
    for ahead in range(SOON):
        more = outlook.after_pair[0, ahead] - (outlook.going_on[ahead] - NO_PLAN) * ONE_OF_EACH
        inputs[BY_PAIR + ahead] = capped(more, 12) * (UNIT // 6)


@kernel
def _encode_plans(
    state: State,
    rules: PackedRules,
    context: EvalContext,
    turn: int,
    rivals: tuple[int, int],
    features: Features,
) -> None:
    """Encode a seat's lead, what the table lacks for its plans, and how they would end."""
    seat, outlook = seat_after(context.first, turn, rules.players), context.outlooks[turn]
    rival, rival_soon = rivals
    showing, to_end = state.showing - context.free, outlook.race.needs_to_end
    amounts = features.seats[turn]
    amounts[AMOUNTS] = max(-40, min(context.scores[turn] - rival, 40)) * (UNIT // 8)
    amounts[AMOUNTS + 7] = min(total(lacking(outlook.wants, showing + state.bag)), 64) * (UNIT // 2)
    amounts[AMOUNTS + 8] = min(total(lacking(to_end, showing)), 128) * (UNIT // 4)
    amounts[AMOUNTS + 9] = min(total(lacking(to_end, showing + state.bag)), 64) * (UNIT // 2)
    for ahead in range(NEAR - 1, -1, -1):
        if outlook.ending[ahead] == NO_PLAN:
            break
        final = context.scores[turn] + outlook.ending[ahead]
        amounts[MARGIN + ahead] = max(-12, min(final - rival_soon, 12)) * (UNIT // 8)
        amounts[VERDICT + 2 * ahead + (final > rival)] = UNIT
    features.seat_colours[turn, HELD] = capped(state.cauldrons[seat], 16) * (UNIT // 6)


@kernel
def _encode_reach(
    state: State, rules: PackedRules, context: EvalContext, turn: int, features: Features
) -> None:
    """Encode how much nearer one take would bring a seat to its best plan, and to the end."""
    outlook = context.outlooks[turn]
    whites = state.whites[seat_after(context.first, turn, rules.players)]
    inputs, amounts = features.seat_colours[turn], features.seats[turn]
    desired = 0
    for colour in range(COLOURS):
        desired += lane(outlook.demand[1], colour) * above(features.gains[colour], 0)
    inputs[BY_TAKE] = desired
    useful, nearest = _after_takes(outlook.race.needs_to_end, whites, features)
    inputs[BY_TAKE + 3] = useful
    amounts[REACH + 6 + nearest] = (outlook.race.pairs_to_end < HORIZON) * UNIT
    inputs[BY_TAKE + 4], nearest = _after_takes(outlook.wants, whites, features)
    amounts[REACH + nearest] = UNIT


@kernel
def _after_takes(missing: Marbles, whites: int, features: Features) -> tuple[Lanes, int]:
    """How much of `missing` a take of each colour brings, and the fewest pairs left, up to 5."""
    left = odd = 0
    for colour in range(COLOURS):
        rest = lacking(lane(missing, colour) * ONE_OF_EACH, features.gains[colour])
        left, odd = left + rest, odd + (rest & ONE_OF_EACH)
    # This is `pairs_for` in each lane, but doubled and raised by `whites`.
    doubled = left + ONE_OF_EACH + lacking(odd, (min(whites, COLOURS) + 1) * ONE_OF_EACH)
    least = whites + 10
    for colour in range(COLOURS):
        least = min(least, lane(doubled, colour))
    useful = capped(total(missing) * ONE_OF_EACH - left, 48) * (UNIT // 4)
    return useful, max(least - whites, 0) >> 1


@kernel
def _encode_offer(
    state: State, rules: PackedRules, context: EvalContext, turn: int, features: Features
) -> None:
    """Encode the cards of the hand and market that the tracks cannot pay for, and the next card."""
    outlook, showing = context.outlooks[turn], state.showing - context.free
    whites = state.whites[seat_after(context.first, turn, rules.players)]
    amounts = features.seats[turn]
    for index in range(outlook.cards):
        place = outlook.places[index]
        amounts[SHORT + place] += (total(lacking(outlook.missing[index], showing)) > whites) * UNIT
    if cards_due(state, rules):
        share = 4 * UNIT / count(state.deck)
        amounts[NEW_CARD] = int(count(outlook.payable & state.deck) * share + 0.5)
        amounts[NEW_CARD + 1] = int(count(outlook.soon_payable & state.deck) * share + 0.5)


@kernel
def _encode_pairs(
    context: EvalContext, turn: int, rivals: tuple[int, int], features: Features
) -> None:
    """Encode whether a pair of each colour would let a seat win."""
    outlook, (rival, rival_soon) = context.outlooks[turn], rivals
    to_win = max(NO_PLAN, min(rival - context.scores[turn], 1000))
    to_be_safe = max(NO_PLAN, min(rival_soon - context.scores[turn], 1000))
    inputs = features.seat_colours[turn]
    for ahead in range(SOON):
        features.seats[turn, OWN_WIN + ahead] = (outlook.own_ending[ahead] > to_win) * UNIT
        ending = outlook.after_pair[1, ahead]
        inputs[BY_PAIR + SOON + ahead] = above(ending, to_win - NO_PLAN) * UNIT
        if ahead:
            inputs[BY_PAIR + 2 * SOON + ahead - 1] = above(ending, to_be_safe - NO_PLAN) * UNIT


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

"""A seat's outlook: the sets of cards that it could brew, and the marbles that they lack.

A plan is a set of up to three cards from the hand and the market. Marbles are gained in twos, so a
plan's distance is the number of pairs that it lacks. Only a card's needs, points and stars are
used, so this works for any deck.
"""

import math
from typing import Any

import numpy as np

from bots.evaluation.lanes import Lanes, above, add_lanes, capped, larger
from potion_ai.engine.bits import count, lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, assign, field, local
from potion_ai.engine.constants import MAX_CARDS, MAX_NEED
from potion_ai.engine.marbles import COLOURS, ONE_OF_EACH, Marbles, lacking, one, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import Cards, State
from potion_ai.engine.turn import affordable

HORIZON = 12  # in pairs; a more distant plan counts as this distant
SOON = 3  # in pairs; nearer plans are also tracked for each colour
NO_PLAN = -1
MOST_CARDS = 10  # the most cards that are encoded for the market, or for one seat
# The network's inputs count in steps of 1 / UNIT. Twelfths and sixteenths are exact, and a lane
# holds up to 12.
UNIT = 336
_PAIR_PRICE = 5  # the cost in quarter points of waiting for one more pair
_RACE_PRICE = 4  # the same cost in points, in the race to end the game
_SHORTLIST = 6

# For the network, the plans are also averaged. A plan's weight doubles with every three steps of
# its merit. Merit is measured in three ways, called views: patient, hurried, and aimed at ending
# the game.
VIEWS = 3
_WEIGHTS = np.exp2(np.arange(-128, 128) / 3).astype(np.float32)

# A plan's needs, points and stars, the fewest stars of any of its cards, and whether all its cards
# are in the hand.
_Plan = tuple[Marbles, int, int, int, int]
_NO_CARDS = (0, 0, 0, 1 << 10, 1)


class Race(Struct):
    """The part of an outlook that the heuristic reads."""

    key: int = field("i8")
    needs_to_end: Marbles = field("i8")  # missing for the nearest plan that ends the game
    pairs_to_end: int = field("i2")
    gain_at_end: int = field("i2")  # the points that this plan gains
    # the worth, by `_RACE_PRICE`, of the best plan that does not end the game
    soon: int = field("i2")
    closing: int = field("i2")  # the same for the best plan that ends the game


class Outlook(Struct):
    race: Race = field(Race.dtype)
    wants: Marbles = field("i8")  # missing for the best plan
    worth: int = field("i2")  # in quarter points: the best plan's gain, less the price of its pairs
    own_worth: int = field("i2")  # the same for the hand alone, which no opponent can take
    own_now: int = field("i2")  # points that a last turn would bring
    # By the number of pairs allowed, the most points without ending the game, and by ending it.
    going_on: list[int] = field("i2", HORIZON)
    ending: list[int] = field("i2", HORIZON)
    own_ending: list[int] = field("i2", SOON)  # `ending`, from the hand alone
    # `going_on` and `ending` as they would be after a pair of each colour, less `NO_PLAN`.
    after_pair: Any = field("i8", 2, SOON)
    # By view, how likely each colour is to be missing, times `UNIT`. The last has the missing pairs
    # of each colour, in the patient view.
    demand: list[Lanes] = field("i8", VIEWS + 1)
    prospects: list[int] = field("i2", VIEWS)  # by view: the log of the summed weights × UNIT / 6
    # For each card of the hand and market: the marbles that it lacks, its place (0 to 4 by distance
    # in the hand, 5 to 9 in the market), and its kind (0 to 8 by stars and points).
    cards: int = field("i2")
    places: list[int] = field("u1", MOST_CARDS)
    kinds: list[int] = field("u1", MOST_CARDS)
    missing: list[Marbles] = field("i8", MOST_CARDS)
    # The cards that the seat could pay for now, and after one more pair. These are filled only if
    # the market has a gap.
    payable: Cards = field("i8")
    soon_payable: Cards = field("i8")


class _Offer(Struct):
    """A seat's most promising cards, best first, and what the seat can pay with."""

    cauldron: Marbles = field("i8")
    whites: int = field("i8")
    potions_left: int = field("i8")
    size: int = field("i8")
    merit: list[int] = field("i8", _SHORTLIST + 1)
    cards: list[int] = field("i8", _SHORTLIST + 1)
    # By view, the weighted sum for each colour's `demand`, and then the sum of the weights.
    sums: Any = field("f4", VIEWS + 1, 8)


_local_offer, _local_outlook = local(_Offer), local(Outlook)


@kernel
def pairs_for(missing: Marbles, whites: int) -> int:
    """The pairs that would still be missing after spending whites, first on odd marbles."""
    odd = count(missing & ONE_OF_EACH)
    return max(total(missing) - whites + max(odd - whites, 1) >> 1, 0)


@routine
def fill_race(state: State, rules: PackedRules, seat: int, cauldron: Marbles, race: Race) -> None:
    """Fill `race` from every plan of a seat that holds `cauldron`. The heuristic reads it."""
    outlook = _local_outlook()
    _add_all_plans(state, rules, seat, cauldron, False, _local_offer(), outlook)
    assign(race, outlook.race)


@routine
def fill_outlook(
    state: State, rules: PackedRules, seat: int, cauldron: Marbles, outlook: Outlook
) -> None:
    """Fill the whole `outlook` of a seat that holds `cauldron`. The network reads it."""
    offer = _local_offer()
    outlook.wants = outlook.own_now = outlook.worth = outlook.own_worth = 0
    for pairs in range(HORIZON):
        outlook.going_on[pairs] = 0
        outlook.ending[pairs] = NO_PLAN
    for pairs in range(SOON):
        outlook.own_ending[pairs] = NO_PLAN
        outlook.after_pair[0, pairs] = outlook.after_pair[1, pairs] = 0
    for view in range(VIEWS + 1):
        for index in range(8):
            offer.sums[view, index] = 1e-12 if index == COLOURS else 0
    _add_all_plans(state, rules, seat, cauldron, True, offer, outlook)
    for pairs in range(1, HORIZON):
        outlook.going_on[pairs] = max(outlook.going_on[pairs], outlook.going_on[pairs - 1])
        outlook.ending[pairs] = max(outlook.ending[pairs], outlook.ending[pairs - 1])
    for pairs in range(1, SOON):
        outlook.own_ending[pairs] = max(outlook.own_ending[pairs], outlook.own_ending[pairs - 1])
    for ends in range(2):
        best, without_pair = 0, outlook.ending if ends else outlook.going_on
        for pairs in range(SOON):
            best = larger(best, outlook.after_pair[ends, pairs])
            best = larger(best, (without_pair[pairs] - NO_PLAN) * ONE_OF_EACH)
            outlook.after_pair[ends, pairs] = best
    for view in range(VIEWS + 1):
        scale, demand = UNIT / offer.sums[view % VIEWS, COLOURS], 0
        for colour in range(COLOURS):
            demand += int(offer.sums[view, colour] * scale + 0.5) * one(colour)
        outlook.demand[view] = demand
    for view in range(VIEWS):
        outlook.prospects[view] = math.floor(math.log(offer.sums[view, COLOURS]) * (UNIT / 6) + 0.5)
    _describe_cards(state, rules, seat, cauldron, outlook)


@kernel
def _describe_cards(
    state: State, rules: PackedRules, seat: int, cauldron: Marbles, outlook: Outlook
) -> None:
    cards, whites = state.hands[seat] | state.market, state.whites[seat]
    outlook.cards = min(count(cards), MOST_CARDS)
    for index in range(outlook.cards):
        card = lowest(cards)
        cards = without_lowest(cards)
        missing, points = lacking(rules.needs[card], cauldron), rules.points[card]
        outlook.missing[index] = missing
        outlook.places[index] = 5 * (state.market >> card & 1) + min(pairs_for(missing, whites), 4)
        outlook.kinds[index] = 3 * min(rules.stars[card], 2) + (points > 3) + (points > 6)
    if count(state.market) < rules.market_size:
        # leave room for the pair within the limit of `affordable`
        whites, soon = min(whites, MAX_NEED - 2), 0
        for colour in range(COLOURS):
            soon |= affordable(rules, rules.full_deck & ~soon, cauldron + 2 * one(colour), whites)
        outlook.payable, outlook.soon_payable = affordable(rules, soon, cauldron, whites), soon


@kernel
def _add_all_plans(
    state: State,
    rules: PackedRules,
    seat: int,
    cauldron: Marbles,
    in_full: bool,
    offer: _Offer,
    outlook: Outlook,
) -> None:
    race = outlook.race
    race.needs_to_end, race.pairs_to_end, race.gain_at_end = 0, HORIZON, NO_PLAN
    race.soon, race.closing = 0, -_RACE_PRICE * (HORIZON - 3)
    _shortlist(state, rules, seat, cauldron, offer)
    hand, left = state.hands[seat], offer.potions_left
    for a in range(offer.size):
        single = _with_card(rules, hand, _NO_CARDS, offer.cards[a])
        _add_plan(offer, single, left == 1, in_full, outlook)
        for b in range(a if left > 1 else 0):
            two = _with_card(rules, hand, single, offer.cards[b])
            _add_plan(offer, two, left == 2, in_full, outlook)
            for c in range(b if left > 2 else 0):
                three = _with_card(rules, hand, two, offer.cards[c])
                _add_plan(offer, three, left == 3, in_full, outlook)


@kernel
def _with_card(rules: PackedRules, hand: Cards, plan: _Plan, card: int) -> _Plan:
    needs, points, stars, fewest_stars, is_own = plan
    card &= MAX_CARDS - 1
    held = hand >> card & 1
    return (
        needs + rules.needs[card],
        points + rules.points[card] + rules.hand_penalty * held,
        stars + rules.stars[card],
        min(fewest_stars, rules.stars[card]),
        is_own & held,
    )


@kernel
def _shortlist(
    state: State, rules: PackedRules, seat: int, cauldron: Marbles, offer: _Offer
) -> None:
    offer.cauldron = cauldron
    offer.whites = state.whites[seat]
    offer.potions_left = rules.potions_to_end - count(state.brewed[seat])
    offer.size = 0
    cards = state.hands[seat] | state.market
    while cards:
        card = lowest(cards)
        cards = without_lowest(cards)
        merit = rules.points[card] + rules.stars[card] + (state.hands[seat] >> card & 1)
        merit -= total(lacking(rules.needs[card], cauldron))
        place = offer.size
        while place > 0 and offer.merit[place - 1] < merit:
            offer.merit[place], offer.cards[place] = offer.merit[place - 1], offer.cards[place - 1]
            place -= 1
        offer.merit[place], offer.cards[place] = merit, card
        offer.size = min(offer.size + 1, _SHORTLIST)


@kernel
def _add_plan(offer: _Offer, plan: _Plan, ends: bool, in_full: bool, outlook: Outlook) -> None:
    """Add one plan to the outlook, once for each number of whites that it could spend."""
    needs, points, stars, fewest_stars, is_own = plan
    missing = lacking(needs, offer.cauldron)
    # The last card's stars come too late to pay for anything.
    most = min(offer.whites + stars - fewest_stars, total(missing))
    if not in_full:
        # A white costs one point and a pair costs four, so it is best to spend every white that
        # shortens the distance.
        pairs, odd = pairs_for(missing, most), count(missing & ONE_OF_EACH)
        spent = most - (max(most - odd, 0) & 1)
        _add_to_race(outlook.race, missing, pairs, points + stars - spent, ends)
        if ends and points + stars < spent:  # unless that would lose points
            for fewer in range(spent):
                gain = points + stars - fewer
                _add_to_race(outlook.race, missing, pairs_for(missing, fewer), gain, ends)
        return
    patient = hurried = closing = -128
    for spent in range(most + 1):
        pairs = pairs_for(missing, spent)
        gain = points + stars - spent
        patient = max(patient, 3 * gain - 5 * pairs - 24)
        hurried = max(hurried, 3 * gain - 10 * pairs - 12)
        closing = max(closing, gain - 6 * pairs + 12 if ends else -128)
        worth = 4 * gain - _PAIR_PRICE * pairs
        if worth > outlook.worth:
            outlook.worth, outlook.wants = worth, missing
        if is_own:
            outlook.own_worth = max(outlook.own_worth, worth)
            outlook.own_now = max(outlook.own_now, gain if pairs == 0 else 0)
        _add_to_race(outlook.race, missing, pairs, gain, ends)
        if pairs < HORIZON and ends:
            outlook.ending[pairs] = max(outlook.ending[pairs], gain)
        elif pairs < HORIZON:
            outlook.going_on[pairs] = max(outlook.going_on[pairs], gain)
        if 0 < pairs <= SOON:
            best = outlook.after_pair[int(ends)]
            gains = _helping_colours(missing, spent) * max(gain - NO_PLAN, 0)
            best[pairs - 1] = larger(best[pairs - 1], gains)
        if ends and is_own and pairs < SOON:
            outlook.own_ending[pairs] = max(outlook.own_ending[pairs], gain)
    _add_to_averages(offer, missing, patient, hurried, closing)


@kernel
def _helping_colours(missing: Marbles, whites: int) -> Lanes:
    """1 for each colour of which a pair would bring a plan one pair nearer."""
    spare = whites - count(missing & ONE_OF_EACH)
    # If a white pays for a single marble, a pair only frees that white. Two whites make a pair.
    return above(missing, 1 if spare >= 0 and spare & 1 == 0 else 0)


@kernel
def _add_to_race(race: Race, missing: Marbles, pairs: int, gain: int, ends: bool) -> None:
    """Add one plan to the race. This avoids branches that the processor could not predict."""
    worth = gain - _RACE_PRICE * pairs - (pairs >= HORIZON) * 10_000
    if not ends:
        race.soon = max(race.soon, worth)
        return
    race.closing = max(race.closing, worth - (gain <= NO_PLAN) * 10_000)
    gain = max(gain, NO_PLAN)
    is_nearer = (pairs < HORIZON) & (
        1024 * pairs - gain < 1024 * race.pairs_to_end - race.gain_at_end
    )
    race.needs_to_end = missing if is_nearer else race.needs_to_end
    race.gain_at_end = gain if is_nearer else race.gain_at_end
    race.pairs_to_end = pairs if is_nearer else race.pairs_to_end


@kernel
def _add_to_averages(
    offer: _Offer, missing: Marbles, patient: int, hurried: int, closing: int
) -> None:
    is_missing, weight = above(missing, 0) + one(COLOURS), _WEIGHTS[min(patient, 127) + 128]
    add_lanes(offer.sums[0], is_missing, weight)
    add_lanes(offer.sums[1], is_missing, _WEIGHTS[min(hurried, 127) + 128])
    add_lanes(offer.sums[2], is_missing, _WEIGHTS[min(closing, 127) + 128])
    add_lanes(offer.sums[VIEWS], capped(missing + (missing & ONE_OF_EACH), 12), weight / 4)

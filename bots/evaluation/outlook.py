"""What a seat could make of its cauldron: its plans, and the marbles that they still need.

A plan is up to three of the cards on offer. Marbles come in twos, so its distance is counted in
pairs. Cards enter only by their needs, points and stars, so any deck can be judged.
"""

import math
from typing import Any

import numpy as np

from potion_ai.engine.bits import count, fold, lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, field, local
from potion_ai.engine.marbles import COLOURS, ONE_OF_EACH, Marbles, lacking, lane, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import State

HORIZON = 12  # pairs; a plan further off counts as this far
NO_PLAN = -1
PAIR_PRICE = 1.25  # points: what waiting for one more pair costs
_RACE_PRICE = 4  # the same, when it is speed that counts
_SHORTLIST = 6

# For the network, plans are also averaged, each with a weight that doubles with every three steps
# of merit. There are three views of merit: patient, hurried, and bent on ending the game.
VIEWS = 3
_WEIGHTS = np.exp2(np.arange(-128, 128) / 3)


class Outlook(Struct):
    key: int = field("i8")
    wants: Marbles = field("i8")  # missing for the best plan
    needs_to_end: Marbles = field("i8")  # missing for the nearest plan that ends the game
    worth: float = field("f4")  # the best plan's points, less the price of its pairs
    own_worth: float = field("f4")  # the same, from the hand alone, which nobody can take away
    pairs_to_end: int = field("i2")
    own_now: int = field("i2")  # points that a last turn would bring
    soon: int = field("i2")  # at the price of a race, the best plan that does not end the game
    closing: int = field("i2")  # and the best that does
    # The most points within so many pairs: without ending the game, and by ending it.
    going_on: list[int] = field("i2", HORIZON)
    ending: list[int] = field("i2", HORIZON)
    prospects: list[float] = field(
        "f4", VIEWS
    )  # by view: the sum of the plans' weights, then its log
    # By view, how likely a colour is to be missing; last, how many pairs of it in the patient view.
    desires: Any = field("f4", VIEWS + 1, COLOURS)


class _Offer(Struct):
    """The most promising cards, best first, and who pays for them."""

    cauldron: Marbles = field("i8")
    whites: int = field("i8")
    potions_left: int = field("i8")
    averages: int = field("i8")
    size: int = field("i8")
    merit: list[int] = field("i8", _SHORTLIST + 1)
    cards: list[int] = field("i8", _SHORTLIST + 1)


_local_offer = local(_Offer)


@kernel
def outlook_key(state: State, seat: int, cauldron: Marbles) -> int:
    """Stands for all that `survey` reads, under one set of rules."""
    held = cauldron ^ count(state.brewed[seat]) << 60
    cards = fold(state.hands[seat] ^ 0x2D358DCCAA6C78A5, 0x4B33A62ED433D4A3 + state.whites[seat])
    return fold(fold(held ^ cards, 0x61C8864680B583EB) ^ state.market, 0x4D5A2DA51DE1AA47) | 1


@kernel
def pairs_for(missing: Marbles, whites: int) -> int:
    """The pairs that would still be missing after spending whites, first on odd marbles."""
    odd = count(missing & ONE_OF_EACH)
    return max((total(missing) + odd >> 1) - min(whites, odd) - (max(whites - odd, 0) >> 1), 0)


@routine
def survey(
    state: State, rules: PackedRules, seat: int, cauldron: Marbles, averages: int, outlook: Outlook
) -> None:
    """Weigh every plan of a seat that holds `cauldron`; only the network needs the `averages`."""
    outlook.wants = outlook.needs_to_end = outlook.own_now = 0
    outlook.worth = outlook.own_worth = 0.0
    outlook.pairs_to_end = HORIZON
    for pairs in range(HORIZON):
        outlook.going_on[pairs] = 0
        outlook.ending[pairs] = NO_PLAN
    for view in range(VIEWS + 1):
        outlook.prospects[view % VIEWS] = 1e-12
        for colour in range(COLOURS):
            outlook.desires[view, colour] = 0
    offer = _local_offer()
    offer.averages = averages
    _shortlist(state, rules, seat, cauldron, offer)
    hand = state.hands[seat]
    for a in range(offer.size):
        first = 1 << offer.cards[a]
        _weigh(rules, offer, first, hand, outlook)
        for b in range(a if offer.potions_left > 1 else 0):
            both = first | 1 << offer.cards[b]
            _weigh(rules, offer, both, hand, outlook)
            for c in range(b if offer.potions_left > 2 else 0):
                _weigh(rules, offer, both | 1 << offer.cards[c], hand, outlook)
    for pairs in range(1, HORIZON):
        outlook.going_on[pairs] = max(outlook.going_on[pairs], outlook.going_on[pairs - 1])
        outlook.ending[pairs] = max(outlook.ending[pairs], outlook.ending[pairs - 1])
    _price_the_race(outlook)
    if averages:
        for view in range(VIEWS + 1):
            scale = 1 / outlook.prospects[view % VIEWS]
            for colour in range(COLOURS):
                outlook.desires[view, colour] *= scale
        for view in range(VIEWS):
            outlook.prospects[view] = math.log(outlook.prospects[view])


@kernel
def _price_the_race(outlook: Outlook) -> None:
    outlook.soon, outlook.closing = 0, -_RACE_PRICE * (HORIZON - 3)
    for pairs in range(HORIZON):
        outlook.soon = max(outlook.soon, outlook.going_on[pairs] - _RACE_PRICE * pairs)
        if outlook.ending[pairs] != NO_PLAN:
            outlook.closing = max(outlook.closing, outlook.ending[pairs] - _RACE_PRICE * pairs)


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


@routine
def _weigh(rules: PackedRules, offer: _Offer, plan: int, hand: int, outlook: Outlook) -> None:
    """Enter one plan in the outlook, once for each number of whites that it could spend."""
    needs = stars = 0
    points = rules.hand_penalty * count(plan & hand)
    fewest_stars = 1 << 10
    cards = plan
    while cards:
        card = lowest(cards)
        cards = without_lowest(cards)
        needs += rules.needs[card]
        points += rules.points[card]
        stars += rules.stars[card]
        fewest_stars = min(fewest_stars, rules.stars[card])
    missing = lacking(needs, offer.cauldron)
    ends = count(plan) == offer.potions_left
    patient = hurried = closing = -128
    # The last card's stars come too late to pay for anything.
    for spent in range(min(offer.whites + stars - fewest_stars, total(missing)) + 1):
        pairs = pairs_for(missing, spent)
        gain = points + stars - spent
        patient = max(patient, 3 * gain - 5 * pairs - 24)
        hurried = max(hurried, 3 * gain - 10 * pairs - 12)
        closing = max(closing, gain - 6 * pairs + 12 if ends else -128)
        worth = gain - PAIR_PRICE * pairs
        if worth > outlook.worth:
            outlook.worth, outlook.wants = worth, missing
        if plan & ~hand == 0:
            outlook.own_worth = max(outlook.own_worth, worth)
            outlook.own_now = max(outlook.own_now, gain if pairs == 0 else 0)
        if pairs >= HORIZON:
            continue
        if not ends:
            outlook.going_on[pairs] = max(outlook.going_on[pairs], gain)
            continue
        if pairs < outlook.pairs_to_end or (
            pairs == outlook.pairs_to_end and gain > outlook.ending[pairs]
        ):
            outlook.pairs_to_end, outlook.needs_to_end = pairs, missing
        outlook.ending[pairs] = max(outlook.ending[pairs], gain)
    if offer.averages:
        _average(outlook, missing, patient, hurried, closing)


@kernel
def _average(outlook: Outlook, missing: Marbles, patient: int, hurried: int, closing: int) -> None:
    weights = (
        _WEIGHTS[min(patient, 127) + 128],
        _WEIGHTS[min(hurried, 127) + 128],
        _WEIGHTS[min(closing, 127) + 128],
    )
    for view in range(VIEWS):
        outlook.prospects[view] += weights[view]
    for colour in range(COLOURS):
        pairs = lane(missing, colour) + 1 >> 1
        for view in range(VIEWS):
            outlook.desires[view, colour] += weights[view] * min(pairs, 1)
        outlook.desires[VIEWS, colour] += weights[0] * min(pairs, 6) / 2

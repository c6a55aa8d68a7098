"""What a seat could make of its cauldron: its plans, and the marbles that they still need.

A plan is up to three of the cards on offer. Marbles come in twos, so its distance is counted in
pairs. Cards enter only by their needs, points and stars, so any deck can be judged.
"""

import math
from typing import Any

import numpy as np

from potion_ai.engine.bits import count, fold, lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, assign, field, local
from potion_ai.engine.constants import MAX_CARDS
from potion_ai.engine.marbles import COLOURS, ONE_OF_EACH, Marbles, lacking, lane, one, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import Cards, State

HORIZON = 12  # pairs; a plan further off counts as this far
SOON = 3  # pairs; nearer plans are also followed colour by colour
NO_PLAN = -1
PAIR_PRICE = 1.25  # points: what waiting for one more pair costs
_RACE_PRICE = 4  # the same, when it is speed that counts
_SHORTLIST = 6

# For the network, plans are also averaged, each with a weight that doubles with every three steps
# of merit. There are three views of merit: patient, hurried, and bent on ending the game.
VIEWS = 3
_WEIGHTS = np.exp2(np.arange(-128, 128) / 3)

# Its needs, points and stars, the fewest stars of one of its cards, and whether all are in hand.
_Plan = tuple[Marbles, int, int, int, int]
_NO_CARDS = (0, 0, 0, 1 << 10, 1)


class Race(Struct):
    """The part of an outlook that the heuristic reads."""

    key: int = field("i8")
    needs_to_end: Marbles = field("i8")  # missing for the nearest plan that ends the game
    pairs_to_end: int = field("i2")
    gain_at_end: int = field("i2")  # of that plan
    soon: int = field("i2")  # at the price of a race, the best plan that does not end the game
    closing: int = field("i2")  # and the best that does


class Outlook(Struct):
    race: Race = field(Race.dtype)
    wants: Marbles = field("i8")  # missing for the best plan
    worth: float = field("f4")  # the best plan's points, less the price of its pairs
    own_worth: float = field("f4")  # the same, from the hand alone, which nobody can take away
    own_now: int = field("i2")  # points that a last turn would bring
    # The most points within so many pairs: without ending the game, and by ending it.
    going_on: list[int] = field("i2", HORIZON)
    ending: list[int] = field("i2", HORIZON)
    own_ending: list[int] = field("i2", SOON)  # `ending`, from the hand alone
    # `going_on` and `ending` as they would be after a pair of each colour.
    after_pair: Any = field("i2", 2, SOON, COLOURS)
    prospects: list[float] = field("f4", VIEWS)  # by view: the log of the plans' summed weights
    # By view, how likely a colour is to be missing; last, how many pairs of it in the patient view.
    desires: Any = field("f4", VIEWS + 1, COLOURS)


class _Offer(Struct):
    """The most promising cards, best first, and who pays for them."""

    cauldron: Marbles = field("i8")
    whites: int = field("i8")
    potions_left: int = field("i8")
    size: int = field("i8")
    merit: list[int] = field("i8", _SHORTLIST + 1)
    cards: list[int] = field("i8", _SHORTLIST + 1)


_local_offer, _local_outlook = local(_Offer), local(Outlook)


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
def survey_race(state: State, rules: PackedRules, seat: int, cauldron: Marbles, race: Race) -> None:
    """Weigh every plan of a seat that holds `cauldron`, for the heuristic."""
    outlook = _local_outlook()
    _weigh_all(state, rules, seat, cauldron, False, outlook)
    assign(race, outlook.race)


@routine
def survey(
    state: State, rules: PackedRules, seat: int, cauldron: Marbles, outlook: Outlook
) -> None:
    """The same in full, for the network."""
    outlook.wants = outlook.own_now = 0
    outlook.worth = outlook.own_worth = 0.0
    for pairs in range(HORIZON):
        outlook.going_on[pairs] = 0
        outlook.ending[pairs] = NO_PLAN
    for pairs in range(SOON):
        outlook.own_ending[pairs] = NO_PLAN
        for colour in range(COLOURS):
            outlook.after_pair[0, pairs, colour] = 0
            outlook.after_pair[1, pairs, colour] = NO_PLAN
    for view in range(VIEWS + 1):
        outlook.prospects[view % VIEWS] = 1e-12
        for colour in range(COLOURS):
            outlook.desires[view, colour] = 0
    _weigh_all(state, rules, seat, cauldron, True, outlook)
    for pairs in range(1, HORIZON):
        outlook.going_on[pairs] = max(outlook.going_on[pairs], outlook.going_on[pairs - 1])
        outlook.ending[pairs] = max(outlook.ending[pairs], outlook.ending[pairs - 1])
    for pairs in range(1, SOON):
        outlook.own_ending[pairs] = max(outlook.own_ending[pairs], outlook.own_ending[pairs - 1])
        for ends in range(2):
            best = outlook.after_pair[ends]
            for colour in range(COLOURS):
                best[pairs, colour] = max(best[pairs, colour], best[pairs - 1, colour])
    for view in range(VIEWS + 1):
        scale = 1 / outlook.prospects[view % VIEWS]
        for colour in range(COLOURS):
            outlook.desires[view, colour] *= scale
    for view in range(VIEWS):
        outlook.prospects[view] = math.log(outlook.prospects[view])


@kernel
def _weigh_all(
    state: State, rules: PackedRules, seat: int, cauldron: Marbles, in_full: bool, outlook: Outlook
) -> None:
    race, offer = outlook.race, _local_offer()
    race.needs_to_end, race.pairs_to_end, race.gain_at_end = 0, HORIZON, NO_PLAN
    race.soon, race.closing = 0, -_RACE_PRICE * (HORIZON - 3)
    _shortlist(state, rules, seat, cauldron, offer)
    hand, left = state.hands[seat], offer.potions_left
    for a in range(offer.size):
        single = _with_card(rules, hand, _NO_CARDS, offer.cards[a])
        _weigh(offer, single, left == 1, in_full, outlook)
        for b in range(a if left > 1 else 0):
            two = _with_card(rules, hand, single, offer.cards[b])
            _weigh(offer, two, left == 2, in_full, outlook)
            for c in range(b if left > 2 else 0):
                three = _with_card(rules, hand, two, offer.cards[c])
                _weigh(offer, three, left == 3, in_full, outlook)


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
def _weigh(offer: _Offer, plan: _Plan, ends: bool, in_full: bool, outlook: Outlook) -> None:
    """Enter one plan in the outlook, once for each number of whites that it could spend."""
    needs, points, stars, fewest_stars, is_own = plan
    missing = lacking(needs, offer.cauldron)
    # The last card's stars come too late to pay for anything.
    most = min(offer.whites + stars - fewest_stars, total(missing))
    if not in_full:
        # A white costs a point and a pair four, so only the nearest way counts, with no white idle.
        pairs, odd = pairs_for(missing, most), count(missing & ONE_OF_EACH)
        spent = most - (max(most - odd, 0) & 1)
        _enter_in_race(outlook.race, missing, pairs, points + stars - spent, ends)
        if ends and points + stars < spent:  # unless that would lose points
            for fewer in range(spent):
                gain = points + stars - fewer
                _enter_in_race(outlook.race, missing, pairs_for(missing, fewer), gain, ends)
        return
    patient = hurried = closing = -128
    for spent in range(most + 1):
        pairs = pairs_for(missing, spent)
        gain = points + stars - spent
        patient = max(patient, 3 * gain - 5 * pairs - 24)
        hurried = max(hurried, 3 * gain - 10 * pairs - 12)
        closing = max(closing, gain - 6 * pairs + 12 if ends else -128)
        worth = gain - PAIR_PRICE * pairs
        if worth > outlook.worth:
            outlook.worth, outlook.wants = worth, missing
        if is_own:
            outlook.own_worth = max(outlook.own_worth, worth)
            outlook.own_now = max(outlook.own_now, gain if pairs == 0 else 0)
        _enter_in_race(outlook.race, missing, pairs, gain, ends)
        if pairs < HORIZON and ends:
            outlook.ending[pairs] = max(outlook.ending[pairs], gain)
        elif pairs < HORIZON:
            outlook.going_on[pairs] = max(outlook.going_on[pairs], gain)
        if pairs <= SOON:
            _enter_by_colour(outlook, missing, spent, gain, ends)
            if ends and is_own and pairs < SOON:
                outlook.own_ending[pairs] = max(outlook.own_ending[pairs], gain)
    _average(outlook, missing, patient, hurried, closing)


@kernel
def _enter_by_colour(
    outlook: Outlook, missing: Marbles, whites: int, gain: int, ends: bool
) -> None:
    best = outlook.after_pair[int(ends)]
    for colour in range(COLOURS):
        pairs = pairs_for(lacking(missing, 2 * one(colour)), whites)
        row = min(pairs, SOON - 1)
        best[row, colour] = max(best[row, colour], gain if pairs < SOON else NO_PLAN)


@kernel
def _enter_in_race(race: Race, missing: Marbles, pairs: int, gain: int, ends: bool) -> None:
    """Written without branches, which could not be predicted."""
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

"""Describing a position to the network: here the table, which all seats share."""

from bots.evaluation.inputs import (
    BAG,
    CONTEST,
    DECK,
    DESIRES,
    FOR_SEAT,
    HELD,
    LAST_MARBLES,
    MOST_CARDS,
    ON_BOARD,
    REFILLS,
    RULES,
    TRACK,
    Features,
    add,
)
from bots.evaluation.outlook import VIEWS, pairs_for
from bots.evaluation.scene import Scene, held_by
from bots.evaluation.seat_features import describe_seat
from bots.evaluation.values import seat_after
from potion_ai.engine.bits import count, lowest, without_lowest
from potion_ai.engine.compiler.jit import kernel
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
from potion_ai.engine.turn import cards_due, marbles_due


@kernel
def describe(state: State, rules: PackedRules, scene: Scene, features: Features) -> None:
    at = _describe_supplies(state, rules, features, 0)
    at = _describe_board(state, rules, scene, features, at)
    _describe_takes(state, rules, scene, features)
    at = _describe_market(state, rules, scene, features, at)
    for turn in range(rules.players):
        at = describe_seat(state, rules, scene, turn, features, at)
    features.size = at


@kernel
def _describe_supplies(state: State, rules: PackedRules, features: Features, at: int) -> int:
    refill, cards = marbles_due(state, rules), cards_due(state, rules)
    bag, showing = total(state.bag) - refill, total(state.showing) + refill
    at = add(features, at, RULES, rules.collision)
    at = add(features, at, RULES + 1, (rules.depth - 4) / 4)
    at = add(features, at, RULES + 2, rules.marker_points / 4)
    at = add(features, at, RULES + 3, min(showing, 40) / 16)
    at = add(features, at, RULES + 4, min(refill, 16) / 8 * (1 - rules.collision))
    at = add(features, at, RULES + 5, min(cards, 3))
    at = add(features, at, RULES + 6, min(count(state.market) + cards, 6) / 4)
    at = add(features, at, BAG + min(bag + 3 >> 2, 11), 1)
    at = add(features, at, LAST_MARBLES + min(bag + showing >> 1, 15), 1)
    at = add(features, at, REFILLS + min(refill + 3 >> 2, 3), 1)
    return add(features, at, DECK + max(0, min(count(state.deck) - cards - 1, 3)), 1)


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
        at = add(features, at, TRACK + 3 * min(count(track), 5) + min(count(split), 2), 1)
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
            first = ON_BOARD + turn * FOR_SEAT
            for view in range(VIEWS + 1):
                inputs[first + DESIRES + view] = scene.outlooks[turn].desires[view, colour]
            held = state.cauldrons[seat_after(scene.first, turn, rules.players)]
            inputs[first + HELD] = min(lane(held, colour), 16) / 6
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
def _describe_market(
    state: State, rules: PackedRules, scene: Scene, features: Features, at: int
) -> int:
    """The race for each market card, between the seat that takes next and the one that just did."""
    last = seat_after(scene.first, rules.players - 1, rules.players)
    cards = state.market
    for _ in range(min(count(cards), MOST_CARDS)):
        card = lowest(cards)
        cards = without_lowest(cards)
        first = lacking(rules.needs[card], held_by(state, scene, scene.first))
        second = lacking(rules.needs[card], state.cauldrons[last])
        near = min(pairs_for(first, state.whites[scene.first]), 4)
        far = min(pairs_for(second, state.whites[last]), 4)
        at = add(features, at, CONTEST + 5 * near + far, min(rules.points[card] + 2, 24) / 8)
    return at


@kernel
def _heap(track: int) -> int:
    """Count a track's marbles by colour."""
    track -= track >> 1 & 0x555 * ONE_OF_EACH
    track = (track & 0x333 * ONE_OF_EACH) + (track >> 2 & 0x333 * ONE_OF_EACH)
    return track + (track >> 4) + (track >> 8) & 0xF * ONE_OF_EACH

"""Describing each legal move of a position as a row of inputs, as `layout.py` lists them."""

import math
from typing import Any

from bots.evaluation.values import ZEROS
from bots.opponents import layout as at
from bots.search.context import Search
from bots.search.turns import turn_value
from potion_ai.engine.bits import count, lowest, without_lowest, word
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, clone, field
from potion_ai.engine.constants import BREW_MOVE, END_MOVE
from potion_ai.engine.legal import MAX_MOVES, Moves, list_moves
from potion_ai.engine.marbles import COLOURS, colour_of, lacking, lane, marble_at, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import OVER, TAKE, Cards, State
from potion_ai.engine.turn import brew, brewable, empty_tracks, leaders, score, take

_WORST_GAP = 4.0  # in logits; a move that is worse than the best by more counts as this much worse
_FAR = 12  # marbles; a card that lacks more counts as this far away


class Description(Struct):
    listed: Moves = field(Moves.dtype)
    quantities: Any = field("f8", MAX_MOVES, at.QUANTITIES)
    inputs: Any = field("f4", MAX_MOVES, at.INPUTS)


@routine
def describe(state: State, search: Search, found: Description) -> None:
    """List the legal moves, and fill a row of inputs for each."""
    rules, listed = search.rules, found.listed
    list_moves(state, rules, listed)
    for index in range(listed.size):
        for column in range(at.QUANTITIES):
            found.quantities[index, column] = 0
        for column in range(at.INPUTS):
            found.inputs[index, column] = 0
        found.quantities[index, at.ORDER] = listed.moves[index] * (2 / BREW_MOVE)
    chance = _rate_moves(state, search, found)
    if state.phase == TAKE:
        _describe_takes(state, rules, found)
    else:
        _describe_brews(state, rules, found)
    for quantity in range(at.QUANTITIES):
        _expand(found, quantity)
    _describe_position(state, rules, found, chance)


@routine
def _rate_moves(state: State, search: Search, found: Description) -> float:
    """Value each move's best whole turn twice. Return the mover's chances by the network."""
    evaluation, values, best = search.evaluation, ZEROS, 0.0
    for quantity in (at.HEURISTIC, at.NETWORK):
        evaluation.uses_network, best = quantity == at.NETWORK, 0.0
        for index in range(found.listed.size):
            values = turn_value(state, search, found.listed.moves[index])
            chance = min(max(values[state.mover], 1e-5), 1 - 1e-5)
            best, found.inputs[index, at.LOSS] = max(best, chance), chance
            # Of equal moves, a search plays the one that is listed first.
            found.quantities[index, quantity] = math.log(chance / (1 - chance)) - 1e-9 * index
        top = math.log(best / (1 - best))
        for index in range(found.listed.size):
            gap = found.quantities[index, quantity] - top
            found.quantities[index, quantity] = max(gap, -_WORST_GAP)
    # With this input, the fit makes a clone lose as much in a move as its player does.
    for index in range(found.listed.size):
        found.inputs[index, at.LOSS] = 10 * (best - found.inputs[index, at.LOSS])
    return best


@routine
def _describe_takes(state: State, rules: PackedRules, found: Description) -> None:
    seat = state.mover
    rival = seat + 1 if seat + 1 < rules.players else 0
    hand, cauldron = state.hands[seat], state.cauldrons[seat]
    wanted = _needs(rules, hand, cauldron), _needs(rules, state.market, cauldron)
    wanted_by_rival = _needs(rules, state.hands[rival], state.cauldrons[rival])
    richest = _needs(rules, _richest(rules, hand | state.market), cauldron)
    were_empty, last_colour, nearest = count(empty_tracks(state, rules)), -1, 0.0
    for index in range(found.listed.size):
        move, row, after = word(found.listed.moves[index]), found.quantities[index], clone(state)
        first, second = move >> 11 & 7, move >> 4 & 7
        colour = colour_of(marble_at(state.tracks[second], move & 15))
        if colour != last_colour:
            last_colour, nearest = colour, _nearest_lacking(state, rules, colour)
        take(after, rules, move)
        height = (move >> 7 & 15) + (move & 15)
        length = count(state.tracks[first]) + count(state.tracks[second])
        row[at.MARBLES] = total(state.showing - after.showing) / 2
        row[at.ON_BOARD] = lane(state.showing, colour) / 2
        row[at.IN_CAULDRON] = lane(cauldron, colour) / 2
        row[at.NEAREST_CARD] = -nearest / 2
        row[at.HAND_NEEDS] = lane(wanted[0], colour) / 4
        row[at.MARKET_NEEDS] = lane(wanted[1], colour) / 4
        row[at.RIVAL_NEEDS] = lane(wanted_by_rival, colour) / 4
        row[at.RICHEST_NEEDS] = min(lane(richest, colour), 2) / 2
        row[at.EMPTIED] = count(empty_tracks(after, rules)) - were_empty
        row[at.HEIGHT], row[at.BURIED] = height / 2, (length - height) / 2
        row[at.TRACK], row[at.SPREAD] = (first + second) / 4, (second - first) / 2
        row[at.TRACK_LENGTH], row[at.COLOUR] = length / 2, colour / 2
        for track in range(rules.tracks):  # taking the marble between these two explodes them
            row[at.LEFT_OPEN] += count(after.tracks[track] & after.tracks[track] >> 2)
        cards = brewable(after, rules)
        if cards:
            row[at.UNLOCKS] = (1 + rules.points[lowest(_richest(rules, cards))]) / 4
        row[at.STILL_MISSING] = (
            _fewest_missing(rules, hand | state.market, after.cauldrons[seat]) / 2
        )
        found.inputs[index, at.COLOURS_AT + colour] = 1
        found.inputs[index, at.TRACKS_AT + first] += 1
        found.inputs[index, at.TRACKS_AT + second] += 1


@routine
def _describe_brews(state: State, rules: PackedRules, found: Description) -> None:
    seat = state.mover
    for index in range(found.listed.size):
        move, row = found.listed.moves[index], found.quantities[index]
        if move == END_MOVE:
            row[at.IS_END] = 1
            continue
        card, after = move - BREW_MOVE, clone(state)
        brew(after, rules, card)
        row[at.POINTS], row[at.STARS] = (1 + rules.points[card]) / 4, rules.stars[card]
        row[at.SIZE], row[at.FROM_MARKET] = total(rules.needs[card]) / 4, state.market >> card & 1
        row[at.WHITES] = total(lacking(rules.needs[card], state.cauldrons[seat]))
        row[at.FINISHES] = after.phase == OVER
        row[at.WINS] = after.phase == OVER and leaders(after, rules) >> seat & 1 != 0
        row[at.SCORE_GAIN] = (score(after, rules, seat) - score(state, rules, seat)) / 4
        for colour in range(COLOURS):
            found.inputs[index, at.COLOURS_AT + colour] = lane(rules.needs[card], colour) / 4


@routine
def _expand(found: Description, quantity: int) -> None:
    """Write the inputs of one quantity. They stay zero if it is the same for all moves."""
    moves, values, most, least = found.listed.moves, found.quantities, 0, 0
    for index in range(1, found.listed.size):
        value, high, low = values[index, quantity], values[most, quantity], values[least, quantity]
        if value > high or (value == high and moves[index] < moves[most]):
            most = index
        if value < low or (value == low and moves[index] < moves[least]):
            least = index
    high, low, column = values[most, quantity], values[least, quantity], at.FORMS * quantity
    if high == low:
        return
    for index in range(found.listed.size):
        value = values[index, quantity]
        found.inputs[index, column + at.VALUE] = max(value - high, -_WORST_GAP)
        found.inputs[index, column + at.IS_MOST] = value > high - 1e-5
        found.inputs[index, column + at.IS_LEAST] = value < low + 1e-5
    found.inputs[most, column + at.FIRST_MOST] = found.inputs[least, column + at.FIRST_LEAST] = 1


@kernel
def _describe_position(state: State, rules: PackedRules, found: Description, chance: float) -> None:
    seat, rival_score, rival_potions = state.mover, -1000, 0
    for other in range(rules.players):
        if other != seat:
            rival_score = max(rival_score, score(state, rules, other))
            rival_potions = max(rival_potions, count(state.brewed[other]))
    lead = min(max((score(state, rules, seat) - rival_score) / 3, -1.0), 1.0)
    choices = math.log(found.listed.size) - 2
    for index in range(found.listed.size):
        row = found.inputs[index]
        row[at.CHANCE], row[at.CHOICES], row[at.LEAD] = 2 * chance - 1, choices, lead
        row[at.OWN_POTIONS] = 2 * count(state.brewed[seat]) / rules.potions_to_end
        row[at.RIVAL_POTIONS] = 2 * rival_potions / rules.potions_to_end
        row[at.HELD] = min(total(state.cauldrons[seat]) / 8, 3)
        row[at.IS_FINAL], row[at.BIAS] = state.phase > OVER, 1


@routine
def _needs(rules: PackedRules, cards: Cards, cauldron: int) -> int:
    """The marbles that each of the cards lacks, added up."""
    needs = 0
    while cards:
        needs += lacking(rules.needs[lowest(cards)], cauldron)
        cards = without_lowest(cards)
    return needs


@routine
def _richest(rules: PackedRules, cards: Cards) -> Cards:
    """The card with the most points, as a set that is empty if there is none."""
    richest, most = 0, -1
    while cards:
        if rules.points[lowest(cards)] > most:
            richest, most = 1 << lowest(cards), rules.points[lowest(cards)]
        cards = without_lowest(cards)
    return richest


@routine
def _fewest_missing(rules: PackedRules, cards: Cards, cauldron: int) -> int:
    fewest = _FAR
    while cards:
        fewest = min(fewest, total(lacking(rules.needs[lowest(cards)], cauldron)))
        cards = without_lowest(cards)
    return fewest


@routine
def _nearest_lacking(state: State, rules: PackedRules, colour: int) -> float:
    """The fewest marbles missing for a card that lacks this colour. Ties go to the first card."""
    nearest, cards = float(_FAR), state.hands[state.mover] | state.market
    while cards:
        card = lowest(cards)
        missing = lacking(rules.needs[card], state.cauldrons[state.mover])
        if lane(missing, colour):
            rank = 64 * (state.market >> card & 1) + card + colour / COLOURS
            nearest = min(nearest, total(missing) + rank / 1000)
        cards = without_lowest(cards)
    return nearest

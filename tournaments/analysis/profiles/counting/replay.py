"""The kernel that replays one game and fills a row of counts for each seat."""

from typing import Annotated

import numpy as np
from numba import types
from numpy.typing import NDArray

from potion_ai.engine.bits import count, lowest, without_lowest
from potion_ai.engine.chance import Chance, local_chance
from potion_ai.engine.compiler.jit import Ints, entry, kernel, routine
from potion_ai.engine.compiler.structs import clone
from potion_ai.engine.constants import BREW_MOVE, END_MOVE
from potion_ai.engine.legal import is_legal, pair_count
from potion_ai.engine.marbles import COLOURS, colour_of, lacking, lane, marble_at, one, total
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import BREW, OVER, TAKE, Cards, State, as_state
from potion_ai.engine.threats import NO_WIN, threats
from potion_ai.engine.turn import brew, brewable, cards_due, end_turn, leaders, marbles_due, take
from tournaments.analysis.profiles.counting import columns as c

# tally[seat, column] holds a count, then the number of the last move that raised it.
Tally = Annotated[NDArray[np.float64], types.float64[:, :, ::1]]


@entry
def count_game(start: bytes, rules: PackedRules, script: Ints, tally: Tally) -> bool:
    """Replay a game and add its counts to `tally`. Return whether all its moves were legal.

    `script` holds the move codes. Each `end` is followed by the number of marbles drawn, the number
    of cards drawn, the marbles' colours, and the cards (counted from 0).
    """
    state = clone(as_state(start))
    chance = local_chance()
    at = number = 0
    last_taker = -1
    could_win = could_lose = False
    while at < len(script):
        move, seat = script[at], state.mover
        at += 1
        number += 1
        if not is_legal(state, rules, move):
            return False
        _add(tally, seat, c.MOVES, 1, number)
        rival = (seat + 1) % rules.players
        _mark_cards(tally, seat, c.CARD_SEEN, state.hands[seat] | state.market)
        if move < BREW_MOVE:
            most, could_win = _prospects(state, rules, seat)
            could_lose = False
            explosions = _count_take(state, rules, move, most, tally, number)
            if last_taker >= 0:
                _add(tally, last_taker, c.TAKES_ANSWERED, 1, number)
                _add(tally, last_taker, c.EXPLOSIONS_GIVEN, explosions, number)
            last_taker = seat
            continue
        is_ordinary = state.phase == BREW
        left, is_doomed = _prospects(state, rules, rival)
        could_lose |= is_ordinary and _can_only_end_in_a_loss(state, rules)
        if brewable(state, rules) & state.market and not tally[seat, c.MARKET_OPEN, 0]:
            _add(tally, seat, c.MARKET_OPEN, 1, number)
        if move < END_MOVE:
            _count_brew(state, rules, move - BREW_MOVE, tally, number)
            if state.phase != OVER:
                continue
        else:
            if not _script_draw(state, rules, script, at, chance):
                return False
            at += 2 + script[at] + script[at + 1]
            end_turn(state, rules, chance)
        if not is_ordinary:
            continue
        # The turn is over.
        winners = leaders(state, rules) if state.phase == OVER else 0
        has_lost = winners != 0 and winners >> seat & 1 == 0
        _add(tally, seat, c.WINS_OPEN, could_win, number)
        _add(tally, seat, c.WINS_MISSED, could_win and winners != 1 << seat, number)
        if not is_doomed:
            _add(tally, seat, c.LOSING_ENDS_OPEN, could_lose or has_lost, number)
            _add(tally, seat, c.LOSING_ENDS, has_lost, number)
        if move == END_MOVE:
            _add(tally, seat, c.BOARDS_LEFT, 1, number)
            _add(tally, seat, c.EXPLOSIONS_LEFT, left, number)
    for seat in range(rules.players):
        _count_final_state(state, seat, tally, number)
    return True


@kernel
def _add(tally: Tally, seat: int, column: int, amount: int, number: int) -> None:
    if amount:
        tally[seat, column, 0] += amount
        tally[seat, column, 1] = number


@kernel
def _mark_cards(tally: Tally, seat: int, column: int, cards: Cards) -> None:
    while cards:
        tally[seat, column + lowest(cards), 0] = 1
        cards = without_lowest(cards)


@routine
def _can_only_end_in_a_loss(state: State, rules: PackedRules) -> bool:
    """Whether one brew would end the game, and every such brew would lose it."""
    if count(state.brewed[state.mover]) + 1 < rules.potions_to_end:
        return False
    offered = cards = brewable(state, rules)
    while cards:
        after = clone(state)
        brew(after, rules, lowest(cards))
        if leaders(after, rules) >> state.mover & 1:
            return False
        cards = without_lowest(cards)
    return offered != 0


@routine
def _prospects(state: State, rules: PackedRules, seat: int) -> tuple[int, bool]:
    """The most explosions that `seat` could set off if it took now, and whether it could win."""
    board = clone(state)
    board.mover, board.phase = seat, TAKE
    most, _, win = threats(board, rules)
    return most, win != NO_WIN


@routine
def _count_take(
    state: State, rules: PackedRules, move: int, most: int, tally: Tally, number: int
) -> int:
    """Play a take, and return its explosions."""
    seat = state.mover
    colour = colour_of(marble_at(state.tracks[move >> 4 & 7], move & 15))
    markers = state.markers[seat]
    _count_colours_on_offer(state, tally)
    take(state, rules, move)
    explosions = state.markers[seat] - markers
    _add(tally, seat, c.TAKES, 1, number)
    _add(tally, seat, c.TAKEN + colour, 1, number)
    _add(tally, seat, c.EXPLOSIONS, explosions, number)
    _add(tally, seat, c.EXPLOSIONS_OPEN, most, number)
    _add(tally, seat, c.EXPLOSIONS_MISSED, most - explosions, number)
    return explosions


@kernel
def _count_colours_on_offer(state: State, tally: Tally) -> None:
    colours = 0
    for colour in range(COLOURS):
        colours |= (pair_count(state, colour) > 0) << colour
    if colours == 0:  # then any single marble may be taken
        for colour in range(COLOURS):
            colours |= lane(state.showing, colour) << colour
    for colour in range(COLOURS):
        tally[state.mover, c.TAKEN_BY_CHANCE + colour, 0] += (colours >> colour & 1) / count(
            colours
        )


@routine
def _count_brew(state: State, rules: PackedRules, card: int, tally: Tally, number: int) -> None:
    seat = state.mover
    whites = state.whites[seat]
    _add(tally, seat, c.MARKET_POTIONS, state.market >> card & 1, number)
    if not state.brewed[seat]:
        _add(tally, seat, c.HAD_POTION, 1, number)
        _add(tally, seat, c.FIRST_POTION_TURN, int(tally[seat, c.TAKES, 0]), number)
    brew(state, rules, card)
    _add(tally, seat, c.POTIONS, 1, number)
    _add(tally, seat, c.POINTS, rules.points[card], number)
    _add(tally, seat, c.CARD_BREWED + card, 1, number)
    _add(tally, seat, c.WHITES_WON, rules.stars[card], number)
    _add(tally, seat, c.WHITES_SPENT, whites + rules.stars[card] - state.whites[seat], number)
    _add(tally, seat, c.ENDINGS, state.phase == OVER, number)


@routine
def _count_final_state(state: State, seat: int, tally: Tally, number: int) -> None:
    for colour in range(COLOURS):
        _add(tally, seat, c.KEPT + colour, lane(state.cauldrons[seat], colour), number)
    _add(tally, seat, c.KEPT_IN_ALL, total(state.cauldrons[seat]), number)
    column = c.MARKET_USED if tally[seat, c.MARKET_POTIONS, 0] else c.MARKET_IGNORED
    tally[seat, column, 0] = tally[seat, c.MARKET_OPEN, 0]
    tally[seat, column, 1] = tally[seat, c.MARKET_OPEN, 1]


@routine
def _script_draw(state: State, rules: PackedRules, script: Ints, at: int, chance: Chance) -> bool:
    """Copy the draw at `script[at]` into `chance`. Return whether that draw is possible."""
    marbles, cards = script[at], script[at + 1]
    if marbles != marbles_due(state, rules) or cards != cards_due(state, rules):
        return False
    chance.scripted = 1
    drawn = dealt = 0
    for index in range(marbles):
        chance.marbles[index] = one(script[at + 2 + index])
        drawn += chance.marbles[index]
    for index in range(cards):
        chance.cards[index] = script[at + 2 + marbles + index]
        dealt |= 1 << chance.cards[index]
    return lacking(drawn, state.bag) == 0 and count(dealt & state.deck) == cards

"""Set-up, the steps of a turn, and the end of the game.

Moves are numbers. A spot is `16 * track + place`, both from 0. A take is `first << 7 | second`,
with the lower spot first, or the same spot twice for one marble. A brew is `BREW_MOVE + card`.
"""

from potion_ai.engine.bits import count, lowest, without_lowest
from potion_ai.engine.chance import Chance, draw_card, draw_marbles
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.constants import BREW_MOVE, END_MOVE, MAX_NEED
from potion_ai.engine.marbles import (
    COLOURS,
    ONE_OF_EACH,
    Places,
    Track,
    explode,
    lacking,
    lane,
    marble_at,
    pairs,
    total,
    without,
)
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import BREW, MAX_TRACKS, OVER, TAKE, Cards, State

_EVERY_SEAM = -1
_USUAL_TRACKS = 5


@routine
def set_up(state: State, rules: PackedRules, chance: Chance) -> None:
    """Deal a game into a state that is all zero."""
    filled = 0
    while filled < rules.tracks:
        if filled == 0:
            state.bag = rules.full_bag
            state.showing = 0
            chance.marbles_drawn = 0
        state.tracks[filled] = draw_marbles(state, chance, rules.depth)
        # Starting again at the first pair gives the same odds as redrawing whole boards.
        filled = 0 if rules.calm and pairs(state.tracks[filled]) else filled + 1
    state.deck = rules.full_deck
    chance.cards_drawn = 0
    for _ in range(rules.market_size):
        state.market |= draw_card(state, chance)
    for seat in range(rules.players):
        state.whites[seat] = rules.starting_whites[seat]
        for _ in range(rules.hand_size):
            state.hands[seat] |= draw_card(state, chance)


@kernel
def is_past_board(rules: PackedRules, track: int) -> bool:
    """Whether a loop over `MAX_TRACKS` can stop here, because the board has only the usual tracks.

    A loop of fixed length is unrolled, and this one branch in it is easy to predict.
    """
    return track == _USUAL_TRACKS and rules.tracks <= _USUAL_TRACKS


@kernel
def take_move(first: int, second: int) -> int:
    return min(first, second) << 7 | max(first, second)


@kernel
def lift(state: State, move: int) -> int:
    """Step 1: remove the marbles of a take from their tracks, and return them."""
    first, second = move >> 7 & 127, move & 127
    marble = marble_at(state.tracks[second >> 4], second & 15)
    state.tracks[second >> 4] = without(state.tracks[second >> 4], second & 15, 1)
    if first == second:
        return marble
    state.tracks[first >> 4] = without(state.tracks[first >> 4], first & 15, 1)
    return 2 * marble


@kernel
def seams(rules: PackedRules, move: int, track: int) -> Places:
    """Where a track can explode after a take: anywhere, or under `collision` only at the gaps."""
    if not rules.collision:
        return _EVERY_SEAM
    first, second = move >> 7 & 127, move & 127
    lower = 1 << (first & 15) if first >> 4 == track else 0
    if first == second or second >> 4 != track:
        return lower
    return lower | 1 << (second & 15) - (lower != 0)


@kernel
def tracks_with_pairs(state: State, rules: PackedRules) -> int:
    """A bit for each track that has a pair."""
    with_pairs = 0
    for track in range(MAX_TRACKS):
        if is_past_board(rules, track):
            break
        with_pairs |= (pairs(state.tracks[track]) != 0) << track
    return with_pairs


@kernel
def take(state: State, rules: PackedRules, move: int) -> None:
    """Steps 1 and 2: take marbles, and explode every track."""
    gained = lift(state, move)
    with_pairs = tracks_with_pairs(state, rules)
    while with_pairs:
        track = lowest(with_pairs) & MAX_TRACKS - 1
        with_pairs = without_lowest(with_pairs)
        state.tracks[track], exploded, _ = explode(state.tracks[track], seams(rules, move, track))
        state.markers[state.mover] += total(exploded) >> 1
        gained += exploded
    state.cauldrons[state.mover] += gained
    state.showing -= gained
    state.phase = BREW


@kernel
def track_after(state: State, rules: PackedRules, move: int, track: int) -> Track:
    """What `take` would leave of one track."""
    first, second, marbles = move >> 7 & 127, move & 127, state.tracks[track & MAX_TRACKS - 1]
    marbles = without(marbles, second & 15, second >> 4 == track)
    marbles = without(marbles, first & 15, (first >> 4 == track) & (first != second))
    return explode(marbles, seams(rules, move, track))[0] if pairs(marbles) else marbles


@kernel
def affordable(rules: PackedRules, cards: Cards, cauldron: int, whites: int) -> Cards:
    """Those of `cards` that a cauldron and some whites can pay for."""
    with_whites = cauldron + min(whites, MAX_NEED) * ONE_OF_EACH
    for colour in range(COLOURS):
        cards &= rules.needing_at_most[colour, lane(with_whites, colour)]
    # The filter above let each colour use all the whites. Now check that there are enough in total.
    unchecked = cards if whites else 0
    while unchecked:
        card = lowest(unchecked)
        cards ^= (total(lacking(rules.needs[card], cauldron)) > whites) << card
        unchecked = without_lowest(unchecked)
    return cards


@kernel
def brewable(state: State, rules: PackedRules) -> Cards:
    """The cards that the mover can brew in step 3. The final round has no market."""
    seat = state.mover
    offered = state.hands[seat] | (state.market if state.phase == BREW else 0)
    return affordable(rules, offered, state.cauldrons[seat], state.whites[seat])


@kernel
def brew(state: State, rules: PackedRules, card: int) -> None:
    """Step 3: pay coloured marbles first and whites for the rest, then take the stars."""
    seat = state.mover
    missing = lacking(rules.needs[card], state.cauldrons[seat])
    paid = rules.needs[card] - missing
    state.cauldrons[seat] -= paid
    state.bag += paid
    state.whites[seat] += rules.stars[card] - total(missing)
    state.hands[seat] &= ~(1 << card)
    state.market &= ~(1 << card)
    state.brewed[seat] |= 1 << card
    if count(state.brewed[seat]) >= rules.potions_to_end:
        state.phase = OVER


@kernel
def empty_tracks(state: State, rules: PackedRules) -> int:
    """A bit for each track that has no marble."""
    empty = 0
    for track in range(MAX_TRACKS):
        if is_past_board(rules, track):
            break
        empty |= (state.tracks[track] == 0) << track
    return empty & (1 << rules.tracks) - 1


@kernel
def cards_due(state: State, rules: PackedRules) -> int:
    """How many cards the market would get if the turn ended now."""
    if state.phase != BREW:
        return 0
    return max(0, min(rules.market_size - count(state.market), count(state.deck)))


@kernel
def marbles_due(state: State, rules: PackedRules) -> int:
    """How many marbles the tracks would get if the turn ended now."""
    if state.phase != BREW:
        return 0
    return min(count(empty_tracks(state, rules)) * rules.depth, total(state.bag))


@kernel
def end_turn(state: State, rules: PackedRules, chance: Chance) -> None:
    """Step 4: refill empty tracks and the market, and pass the turn."""
    chance.marbles_drawn = 0
    chance.cards_drawn = 0
    if state.phase == BREW:
        empty = empty_tracks(state, rules)
        while empty:
            state.tracks[lowest(empty)] = draw_marbles(state, chance, rules.depth)
            empty = without_lowest(empty)
        for _ in range(cards_due(state, rules)):
            state.market |= draw_card(state, chance)
        state.phase = TAKE if state.deck and state.showing else OVER + rules.players
    else:
        state.phase -= 1
        if state.phase == OVER:
            return
    state.mover = state.mover + 1 if state.mover + 1 < rules.players else 0


@routine
def play(state: State, rules: PackedRules, chance: Chance, move: int) -> None:
    """Play any legal move."""
    if move < BREW_MOVE:
        take(state, rules, move)
    elif move < END_MOVE:
        brew(state, rules, move - BREW_MOVE)
    else:
        end_turn(state, rules, chance)


@kernel
def score(state: State, rules: PackedRules, seat: int) -> int:
    points = state.whites[seat] - rules.hand_penalty * count(state.hands[seat])
    potions = state.brewed[seat]
    while potions:
        points += rules.points[lowest(potions)]
        potions = without_lowest(potions)
    return points + rules.marker_points * state.markers[seat] + rules.starting_points[seat]


@routine
def leaders(state: State, rules: PackedRules) -> int:
    """A bit for each seat with the highest score and, among those, the most whites."""
    best = -(1 << 40)
    seats = 0
    for seat in range(rules.players):
        rank = (score(state, rules, seat) << 16) + state.whites[seat]
        if rank > best:
            best, seats = rank, 0
        seats |= (rank == best) << seat
    return seats

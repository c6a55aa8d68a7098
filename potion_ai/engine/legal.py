"""Listing the legal moves, choosing one at random, and playing random games to the end."""

from potion_ai.engine.bits import count, lowest, nth, scaled, without_lowest
from potion_ai.engine.chance import Chance, random_bits
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, field, local
from potion_ai.engine.constants import BREW_MOVE, END_MOVE
from potion_ai.engine.marbles import COLOURS, LANE, lane, marble_at
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_DEPTH, MAX_TRACKS, OVER, TAKE, State
from potion_ai.engine.turn import brew, brewable, end_turn, is_past_board, take, take_move

# The largest board holds 72 marbles. It has the most takes with 40 of one colour and 32 of another.
MAX_MOVES = 40 * 39 // 2 + 32 * 31 // 2

Spots = tuple[int, int]  # a bit for each spot: tracks a to d, and tracks e to h


class Moves(Struct):
    size: int = field("i8")
    moves: list[int] = field("i4", MAX_MOVES)


local_moves = local(Moves)


@kernel
def _add(listed: Moves, size: int, move: int) -> int:
    listed.moves[size] = move
    return size + 1


@kernel
def spots_of(state: State, rules: PackedRules, colour: int) -> Spots:
    low_tracks = 0
    high_tracks = 0
    for track in range(MAX_TRACKS // 2):
        low_tracks |= lane(state.tracks[track], colour) << 16 * track
    for track in range(MAX_TRACKS // 2, MAX_TRACKS):
        if is_past_board(rules, track):
            break
        high_tracks |= lane(state.tracks[track], colour) << 16 * (track - MAX_TRACKS // 2)
    return low_tracks, high_tracks


@kernel
def nth_spot(spots: Spots, rank: int) -> int:
    low_tracks, high_tracks = spots
    is_high = -(rank >= count(low_tracks))  # a mask avoids an unpredictable branch
    half = low_tracks & ~is_high | high_tracks & is_high
    return nth(half, rank - (count(low_tracks) & is_high)) + (64 & is_high) & 127


@kernel
def pair_count(state: State, colour: int) -> int:
    marbles = lane(state.showing, colour)
    return marbles * (marbles - 1) >> 1


@routine
def list_moves(state: State, rules: PackedRules, listed: Moves) -> None:
    """List the legal moves: takes by colour, or brews and then `end`."""
    size = 0
    if state.phase == TAKE:
        for colour in range(COLOURS):
            spots = spots_of(state, rules, colour)
            for higher in range(1, lane(state.showing, colour)):
                second = nth_spot(spots, higher)
                for lower in range(higher):
                    size = _add(listed, size, nth_spot(spots, lower) << 7 | second)
        if size == 0:
            for colour in range(COLOURS):
                if lane(state.showing, colour):
                    spot = nth_spot(spots_of(state, rules, colour), 0)
                    size = _add(listed, size, take_move(spot, spot))
    elif state.phase != OVER:
        cards = brewable(state, rules)
        while cards:
            size = _add(listed, size, BREW_MOVE + lowest(cards))
            cards = without_lowest(cards)
        size = _add(listed, size, END_MOVE)
    listed.size = size


@kernel
def is_legal(state: State, rules: PackedRules, move: int) -> bool:
    """Whether `list_moves` would list a move, which may name any spot or card."""
    if state.phase == OVER or (state.phase == TAKE) != (move < BREW_MOVE):
        return False
    if move >= BREW_MOVE:
        return move == END_MOVE or brewable(state, rules) >> move - BREW_MOVE & 1 != 0
    first, second = move >> 7, move & 127
    if max(first & 15, second & 15) >= MAX_DEPTH:
        return False
    marble = marble_at(state.tracks[first >> 4], first & 15)
    if first != second:
        return marble != 0 and marble == marble_at(state.tracks[second >> 4], second & 15)
    pairs = 0
    for colour in range(COLOURS):
        pairs += pair_count(state, colour)
    return marble != 0 and pairs == 0


@kernel
def random_take(state: State, rules: PackedRules, bits: int) -> int:
    """Choose a legal take uniformly from 64 random bits, without listing the takes."""
    red = pair_count(state, 0)
    blue = red + pair_count(state, 1)
    green = blue + pair_count(state, 2)
    yellow = green + pair_count(state, 3)
    every = yellow + pair_count(state, 4)
    if every == 0:
        single = nth(state.showing, scaled(bits, 24, count(state.showing))) // LANE
        spot = nth_spot(spots_of(state, rules, single), 0)
        return take_move(spot, spot)
    rank = scaled(bits, 24, every)
    colour = (rank >= red) + (rank >= blue) + (rank >= green) + (rank >= yellow)
    marbles = lane(state.showing, colour)
    first = scaled(bits >> 24, 20, marbles)
    second = scaled(bits >> 44, 20, marbles - 1)
    spots = spots_of(state, rules, colour)
    return take_move(nth_spot(spots, first), nth_spot(spots, second + (second >= first)))


@kernel
def random_brew(state: State, rules: PackedRules, chance: Chance) -> int:
    """Choose uniformly among `end` and the cards that can be brewed."""
    cards = brewable(state, rules)
    if cards:
        rank = scaled(random_bits(chance), 32, count(cards) + 1)
        if rank < count(cards):
            return BREW_MOVE + nth(cards, rank)
    return END_MOVE


@routine
def play_out(state: State, rules: PackedRules, chance: Chance) -> int:
    """Play random moves to the end of the game, and return how many were played."""
    played = 0
    while state.phase != OVER:
        if state.phase == TAKE:
            take(state, rules, random_take(state, rules, random_bits(chance)))
            played += 1
        move = random_brew(state, rules, chance)
        if move == END_MOVE:
            end_turn(state, rules, chance)
        else:
            brew(state, rules, move - BREW_MOVE)
        played += 1
    return played

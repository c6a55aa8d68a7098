"""Whole games between built-in bots, in compiled code."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bots.search.context import now
from bots.search.player import CHOOSE, NO_MOVE, new_game, player_at
from potion_ai.engine.chance import local_chance, seed_chance
from potion_ai.engine.compiler.addresses import call_at
from potion_ai.engine.compiler.jit import Ints, kernel, long_entry, routine
from potion_ai.engine.compiler.structs import Struct, array_of, assign, field
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.spelling import Bytes, write_move
from potion_ai.engine.state import MAX_SEATS, OVER, State
from potion_ai.engine.turn import leaders, play, score

# Each take removes a marble, and only the 64 cards return any, at most 30 each.
LONGEST_GAME = 4400  # moves
LETTERS_PER_MOVE = 16  # an upper bound on the average, including draws
BEFORE_DRAW, AFTER_DRAW = 0, 1  # the tasks of a luck meter


class GameSlot(Struct):
    """One game: first the inputs, then the results."""

    state: State = field(State.dtype)
    marble_stream: int = field("i8")
    card_stream: int = field("i8")
    first_move: int = field("i8")  # a forced first move, or NO_MOVE
    luck_meter: int = field("i8")  # the address of a player that measures each draw, or 0
    luck_seed: int = field("i8")
    # For each seat, a player's address and its two seeds.
    seats: "NDArray[np.int64]" = field("i8", MAX_SEATS, 3)
    winners: int = field("i8")
    moves_end: int = field("i8")  # where this game's entries end in the logs
    text_end: int = field("i8")
    scores: list[int] = field("i8", MAX_SEATS)
    microseconds: list[int] = field("i8", MAX_SEATS)
    luck: list[float] = field("f8", MAX_SEATS)


if TYPE_CHECKING:
    Games = Any
else:
    Games = array_of(GameSlot)


@long_entry
def play_games(games: Games, rules: PackedRules, text: Bytes, times: Ints, nanoseconds: int) -> int:
    """Play games until all are over, the logs are full or the time is up; return how many.

    The moves go into `text`, each with a space after it, and their microseconds into `times`. With
    empty logs nothing is logged.
    """
    start, moves, written = now(), 0, 0
    for number in range(len(games)):
        game = games[number]
        game.moves_end, game.text_end = moves, written
        _play_out(game, rules, text, times)
        moves, written = game.moves_end, game.text_end
        is_full = len(times) and moves + LONGEST_GAME > len(times)
        if is_full or now() - start > nanoseconds:
            return number + 1
    return len(games)


@routine
def _play_out(game: GameSlot, rules: PackedRules, text: Bytes, times: Ints) -> None:
    state, chance, seats = game.state, local_chance(), game.seats
    seed_chance(chance, game.marble_stream, game.card_stream)
    for seat in range(rules.players):
        new_game(player_at(seats[seat, 0]), seats[seat, 1], seats[seat, 2])
    move, before = game.first_move, now()
    while state.phase != OVER:
        seat = state.mover
        if move == NO_MOVE:
            player = player_at(seats[seat, 0])
            assign(player.position, state)
            player.task = CHOOSE
            move = call_at(player.entry, player)
        is_measured = game.luck_meter != 0 and move == END_MOVE and _add_luck(game, BEFORE_DRAW)
        play(state, rules, chance, move)
        if is_measured:
            _add_luck(game, AFTER_DRAW)
        if len(times):
            after = now()
            times[game.moves_end] = (after - before + 500) // 1000
            game.microseconds[seat] += times[game.moves_end]
            game.text_end = write_move(text, game.text_end, move, chance)
            game.moves_end += 1
            before = after
        move = NO_MOVE
    game.winners = leaders(state, rules)
    for seat in range(rules.players):
        game.scores[seat] = score(state, rules, seat)


@kernel
def _add_luck(game: GameSlot, task: int) -> bool:
    """Show the position to the luck meter, and add its values to the game's luck.

    Return False if there is no draw to measure.
    """
    luck_meter = player_at(game.luck_meter)
    assign(luck_meter.position, game.state)
    luck_meter.task = task
    luck_meter.search.seed = game.luck_seed
    if not call_at(luck_meter.entry, luck_meter):
        return False
    for seat in range(MAX_SEATS):
        game.luck[seat] += luck_meter.ranking.values[seat]
    return True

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

# A take removes a marble, and only the 64 cards bring any back, 30 each at most.
LONGEST_GAME = 4400  # moves
LETTERS_PER_MOVE = 16  # on average, with draws, at the very most
BEFORE_DRAW, AFTER_DRAW = 0, 1  # the tasks of an onlooker


class GameSlot(Struct):
    """One game: what it starts from, and then how it ended."""

    state: State = field(State.dtype)
    marble_stream: int = field("i8")
    card_stream: int = field("i8")
    first_move: int = field("i8")  # played whatever the bot would choose, or NO_MOVE
    onlooker: int = field("i8")  # the address of a player that is shown every draw, or 0
    onlooker_seed: int = field("i8")
    # For each seat: a player's address, a word that is not read, and the player's two seeds.
    seats: "NDArray[np.int64]" = field("i8", MAX_SEATS, 4)
    winners: int = field("i8")
    moves_end: int = field("i8")  # in the logs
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
        new_game(player_at(seats[seat, 0]), seats[seat, 2], seats[seat, 3])
    move, before = game.first_move, now()
    while state.phase != OVER:
        seat = state.mover
        if move == NO_MOVE:
            player = player_at(seats[seat, 0])
            assign(player.position, state)
            player.task = CHOOSE
            move = call_at(player.entry, player)
        is_shown = game.onlooker != 0 and move == END_MOVE and _show(game, BEFORE_DRAW)
        play(state, rules, chance, move)
        if is_shown:
            _show(game, AFTER_DRAW)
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
def _show(game: GameSlot, task: int) -> bool:
    """The onlooker sees only the position, and leaves what it adds to the luck in its ranking."""
    onlooker = player_at(game.onlooker)
    assign(onlooker.position, game.state)
    onlooker.task = task
    onlooker.search.seed = game.onlooker_seed
    if not call_at(onlooker.entry, onlooker):
        return False
    for seat in range(MAX_SEATS):
        game.luck[seat] += onlooker.ranking.values[seat]
    return True

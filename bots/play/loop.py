"""Whole games between built-in bots, in compiled code."""

from typing import TYPE_CHECKING, Annotated

import numpy as np
from numba import types
from numpy.typing import NDArray

from bots.search.context import now
from bots.search.player import CHOOSE, NO_MOVE, new_game, player_at
from potion_ai.cards import LETTERS
from potion_ai.engine.bits import word
from potion_ai.engine.chance import Chance, local_chance, seed_chance
from potion_ai.engine.compiler.addresses import call_at
from potion_ai.engine.compiler.jit import Ints, kernel, long_entry, routine
from potion_ai.engine.compiler.structs import Struct, array_of, assign, field
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.marbles import colour_of
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import MAX_SEATS, OVER, State
from potion_ai.engine.turn import leaders, play, score

Bytes = Annotated[NDArray[np.uint8], types.uint8[::1]]

# A take removes a marble, and only the 64 cards bring any back, 30 each at most.
LONGEST_GAME = 4400  # moves, and also marbles and cards drawn
BEFORE_DRAW, AFTER_DRAW = 0, 1  # the tasks of an onlooker
_LETTERS = np.frombuffer(LETTERS.encode(), np.uint8)


class GameSlot(Struct):
    """One game: what it starts from, and then how it ended."""

    state: State = field(State.dtype)
    marble_stream: int = field("i8")
    card_stream: int = field("i8")
    first_move: int = field("i8")  # played whatever the bot would choose, or NO_MOVE
    onlooker: int = field("i8")  # the address of a player that is shown every draw, or 0
    onlooker_seed: int = field("i8")
    seats: "NDArray[np.int64]" = field("i8", MAX_SEATS, 4)  # a player's address, and its seeds
    winners: int = field("i8")
    moves_end: int = field("i8")  # in the logs
    draws_end: int = field("i8")
    scores: list[int] = field("i8", MAX_SEATS)
    microseconds: list[int] = field("i8", MAX_SEATS)
    luck: list[float] = field("f8", MAX_SEATS)


if TYPE_CHECKING:
    Games = list[GameSlot]
else:
    Games = array_of(GameSlot)


@long_entry
def play_games(
    games: Games, rules: PackedRules, moves: Ints, times: Ints, draws: Bytes, nanoseconds: int
) -> int:
    """Play games until all are over, the logs are full or the time is up; return how many.

    An `end` that draws is logged as minus (marbles + 128 * cards), with the marbles' letters and
    the cards' numbers in `draws`. With empty logs nothing is logged.
    """
    start, logged, drawn = now(), 0, 0
    for number in range(len(games)):
        game = games[number]
        game.moves_end, game.draws_end = logged, drawn
        _play_out(game, rules, moves, times, draws)
        logged, drawn = game.moves_end, game.draws_end
        is_full = len(moves) and max(logged, drawn) + LONGEST_GAME > len(moves)
        if is_full or now() - start > nanoseconds:
            return number + 1
    return len(games)


@routine
def _play_out(game: GameSlot, rules: PackedRules, moves: Ints, times: Ints, draws: Bytes) -> None:
    state, chance, seats = game.state, local_chance(), game.seats
    seed_chance(chance, game.marble_stream, game.card_stream)
    for seat in range(rules.players):
        new_game(player_at(seats[seat, 0]), seats[seat, 1], seats[seat, 2], seats[seat, 3])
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
        if len(moves):
            after = now()
            times[game.moves_end] = (after - before + 500) // 1000
            game.microseconds[seat] += times[game.moves_end]
            moves[game.moves_end] = _log_draw(game, chance, draws) if move == END_MOVE else move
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


@kernel
def _log_draw(game: GameSlot, chance: Chance, draws: Bytes) -> int:
    marbles, cards = word(chance.marbles_drawn), word(chance.cards_drawn)
    for index in range(marbles):
        draws[game.draws_end + index] = _LETTERS[colour_of(chance.marbles[index])]
    for index in range(cards):
        draws[game.draws_end + marbles + index] = chance.cards[index] + 1
    game.draws_end += marbles + cards
    return -(marbles + 128 * cards) if marbles + cards else END_MOVE

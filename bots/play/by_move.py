"""A game between any bots, a move at a time."""

import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from potion_ai.game import Bot

if TYPE_CHECKING:
    from potion_ai import Game


def play_moves(game: "Game", bots: Sequence[Bot]) -> Iterator[float]:
    """Let a bot in each seat play `game` to its end. After each move, yield the seconds it took.

    A wrapper that checks or logs a bot's moves tells the bot's own time in `last_move_seconds`.
    What a bot raises passes through, and leaves the game at that bot's move.
    """
    now = time.perf_counter
    while not (position := game.position).is_over:
        bot, start = bots[position.mover], now()
        move = bot.choose(position)
        seconds = getattr(bot, "last_move_seconds", now() - start)
        game.play(move)
        yield seconds

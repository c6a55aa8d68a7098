"""Hints, the tutor's warnings, and a word after the game. They come from the position alone."""

from collections.abc import Sequence

from bots.levels import LEVELS
from potion_ai import Position, words
from potion_ai.moves import Move
from potion_ai.review import grade_move
from tournaments.studies.review.method import Method
from tui.play.live_game import LiveGame
from tui.shell.thinking import think


async def hint(position: Position) -> tuple[Move, str]:
    best = (await think(Method().evaluator, lambda evaluator: evaluator.candidates(position)))[0]
    move = best.move
    if move.spots:
        deed = f"take {words.marbles_at(position, move)}, {move}"
    else:
        deed = f"brew {words.card_name(position, move.card)}" if move.card else "end the turn"
    return move, f"Hint: {deed} ({best.value:.0%} to win)."


async def warning(position: Position, move: Move) -> str | None:
    """Why a move is a blunder, if it is one."""
    grade = await think(Method().evaluator, lambda evaluator: grade_move(position, move, evaluator))
    if grade.verdict != "blunder":
        return None
    return (
        f"{move} looks like a blunder: your winning chances would fall from "
        f"{grade.best_value:.0%} to {grade.value:.0%}.\n\n{grade.reason}"
    )


def parting_words(live: LiveGame, winners: Sequence[int]) -> str:
    """What to try next."""
    if len(live.people) != 1:
        return "The review shows where the game turned, and what was luck."
    if "lesson" in live.aids:
        return "That is the whole game! Review it, or play a rematch with full hands of four cards."
    if live.people[0] not in winners:
        return "The review shows where it slipped away, and lets you retry your errors."
    specs = [player.spec for player in live.players]
    beaten = [rank for rank, level in enumerate(LEVELS) if level.spec in specs]
    if beaten and beaten[-1] + 1 < len(LEVELS):
        return f"Well brewed! Are you ready for {LEVELS[beaten[-1] + 1].name}?"
    return "Well brewed! The review shows how much of it was skill."

"""Presenting a review: as a short summary, and as annotations for a replay."""

import random

from bots.analysis.game_review import PlayerReview, Review
from bots.analysis.reasons import CAUSES
from potion_ai.annotations.tree import GameTree
from potion_ai.records import Annotation, GameRecord, Place
from potion_ai.records.app_tags import AppTags
from potion_ai.support.display_text import printable

_DECISIVE = 0.09  # a smaller change of winning chances is not named as the cause
_LUCK_FACTOR = 1.5  # luck is named as the cause if it cost this many times what the moves cost
_TURNS_SHOWN = 2  # of a better line; longer lines would crowd the list of moves


def summarize_review(review: Review, record: GameRecord, name: str | None = None) -> str:
    """Say in a few sentences where one player lost the game, and how much of that was luck.

    Among the losers it prefers `name`, then a person, then the player whose moves lost most.
    """
    names, end = record.players, review.chances[-1]
    ahead = record.winners or [seat for seat, chance in enumerate(end) if chance == max(end)]
    losers = [seat for seat in range(len(names)) if seat not in ahead] or ahead
    people = AppTags.read(record.tags).people
    seat = max(losers, key=lambda s: (names[s] == name, s in people, review.player(s).loss))
    seat = record.forfeit.seat if record.forfeit else seat
    name, player = printable(names[seat]), review.player(seat)
    moves = [move for move in review.errors() if move.seat == seat]
    worst = max(moves, key=lambda move: move.grade.loss, default=None)
    draws = [
        (move.luck[seat], f"the draw at move {move.number}") for move in review.moves if move.luck
    ]
    worst_luck, draw = min([(player.deal_luck, "the deal"), *draws])
    fell = "lost" if end[seat] == 0 else "fell behind"
    was_luck = -player.luck > _LUCK_FACTOR * player.loss
    if record.forfeit:
        verb = "resigned" if record.ending == "resigned" else "forfeited"
        headline = (
            f"{name} {verb} after move {len(record.moves)}, with {end[seat]:.0%} winning chances."
        )
    elif worst and worst.grade.loss >= max(_DECISIVE, -worst_luck / 2) and not was_luck:
        cause = worst.grade.cause
        why = f", by {CAUSES[cause]}" if cause and cause != "other" else ""
        headline = (
            f"{name} {fell} most at move {worst.number}: {worst.grade.move} cost "
            f"{worst.grade.loss:.0%} in winning chances{why}."
        )
    elif -worst_luck >= _DECISIVE and was_luck:
        headline = f"{name} {fell} mostly by luck: {draw} cost {-worst_luck:.0%}."
    elif -player.unexplained >= max(_DECISIVE, player.loss, -player.luck):
        headline = "The review cannot say what decided this game."
    else:
        headline = "No single move or draw decided this game."
    return f"{headline} {_describe_totals(player, 'you' if name == 'You' else name)}"


def _describe_totals(player: PlayerReview, whom: str) -> str:
    text = (
        f"In all, moves cost {whom} {player.loss:.0%}, the others' moves gave {player.gifts:.0%}, "
        f"and luck {'gave' if player.luck >= 0 else 'cost'} {abs(player.luck):.0%}."
    )
    if abs(change := player.unexplained) >= _DECISIVE:
        text += f" A {'gain' if change > 0 else 'fall'} of {abs(change):.0%} is unexplained."
    return text


def annotations_of(review: Review, game: GameTree) -> list[Annotation]:
    """A mark and a better line for each error. An `end` in the line gets a random draw."""
    annotations = []
    for move in review.errors():
        played, rng = move.number - 1, random.Random(move.number)
        position, line = game.position(Place(played)), []
        for step in move.grade.line:
            line.append(position.with_draw(step, rng))
            position = position.after(line[-1])
            if sum(step.kind == "end" for step in line) == _TURNS_SHOWN:
                break
        annotations += [
            Annotation("mark", Place(move.number), move.grade.mark),
            Annotation("variation", Place(played, tuple(line))),
        ]
    return annotations

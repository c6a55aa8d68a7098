"""Presenting a review: as a short summary, and as annotations for a replay."""

import random
from collections.abc import Sequence

from bots.analysis.game_review import PlayerReview, Review, ReviewedMove
from bots.analysis.reasons import ADVICE, CAUSES, move_in_words
from potion_ai.annotations.tree import GameTree
from potion_ai.records import Annotation, GameRecord, Place
from potion_ai.records.app_tags import AppTags
from potion_ai.support.display_text import printable

_DECISIVE = 0.09  # a smaller change of winning chances is not named as the cause
_LUCK_FACTOR = 1.5  # luck is named as the cause if it cost this many times what the moves cost
_TURNS_SHOWN = 2  # of a better line; longer lines would crowd the list of moves


def summarize_review(review: Review, record: GameRecord, name: str | None = None) -> str:
    """Say in a few sentences where one player lost the game, what to change, and what was luck.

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
    draws = [(move.luck[seat], move) for move in review.moves if move.luck]
    worst_luck, draw = min([(player.deal_luck, None), *draws], key=lambda pair: pair[0])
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
            f"{name} {fell} most at move {worst.number}: "
            f"{move_in_words(record.rules, worst.grade.move)} cost "
            f"{worst.grade.loss:.0%} in winning chances{why}."
        )
    elif -worst_luck >= _DECISIVE and was_luck:
        what = f"the draw at move {draw.number}" if draw else "the deal"
        headline = f"{name} {fell} mostly by luck: {what} cost {-worst_luck:.0%}."
        if draw and draw.luck_reason:
            headline += f" {describe_luck(draw, names)}"
    elif -player.unexplained >= max(_DECISIVE, player.loss, -player.luck):
        headline = "The review cannot say what decided this game."
    else:
        headline = "No single move or draw decided this game."
    lesson = _lesson(review, record, seat)
    return f"{headline} {lesson} {_describe_totals(player, 'you' if name == 'You' else name)}"


def describe_luck(move: ReviewedMove, names: Sequence[str]) -> str:
    """Why the move's draw hurt, and whether it was invited. Empty unless the draw was costly."""
    return move.luck_reason.text(list(map(printable, names))) if move.luck_reason else ""


def _lesson(review: Review, record: GameRecord, seat: int) -> str:
    """The one thing to do differently: from the costliest error, or else from an invited draw."""
    own = [move for move in review.moves if move.seat == seat]
    if errors := [move for move in own if move.grade.is_error]:
        worst = max(errors, key=lambda move: move.grade.loss)
        advice = ADVICE.get(worst.grade.cause or "other", "Look one turn further ahead.")
        better = move_in_words(record.rules, worst.grade.best)
        return (
            f"Next time, {advice[0].lower()}{advice[1:]} At move {worst.number}, {better} was "
            "better."
        )
    if invited := [move for move in own if move.luck_reason and move.luck_reason.is_invited]:
        number = min(invited, key=lambda move: move.luck[seat] if move.luck else 0).number
        return f"Next time, consider a move that draws nothing, as there was before move {number}."
    return "No move was a clear error."


def _describe_totals(player: PlayerReview, whom: str) -> str:
    text = (
        f"Summed over the game, own moves cost {whom} {player.loss:.0%} in winning chances, the "
        f"others' moves {_gain_in_words(player.gifts - player.kingmaking)}, and luck "
        f"{_gain_in_words(player.luck)}."
    )
    if round(player.kingmaking, 2):
        shift = _gain_in_words(player.kingmaking)
        text += f" Kingmaking, the others' choices that were all the same to them, {shift}."
    if abs(change := player.unexplained) >= _DECISIVE:
        text += f" A {'gain' if change > 0 else 'fall'} of {abs(change):.0%} is unexplained."
    return text


def _gain_in_words(change: float) -> str:
    return f"{'gave' if change >= 0 else 'cost'} {abs(change):.0%}"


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

"""A review in a sentence or two: where the game was lost, and how much of it was luck."""

from collections.abc import Sequence

from potion_ai.records import GameRecord
from potion_ai.review.game_review import Review
from potion_ai.review.reasons import CAUSES
from potion_ai.text import printable

_DECISIVE = 0.09  # of winning chances: anything smaller is no story


def tell_story(review: Review, names: Sequence[str], seat: int | None = None) -> str:
    """About `seat` if it did not win; otherwise about the loser who threw most away."""
    seats, end = range(len(names)), review.chances[-1]
    if seat is None or end[seat] == max(end):
        losers = [other for other in seats if end[other] < max(end)] or seats
        seat = max(losers, key=lambda other: review.player(other).loss)
    name, player = printable(names[seat]), review.player(seat)
    moves = [move for move in review.errors() if move.seat == seat]
    worst = max(moves, key=lambda move: move.grade.loss, default=None)
    draws = [
        (move.luck[seat], f"the draw at move {move.number}") for move in review.moves if move.luck
    ]
    blow, draw = min([(player.deal_luck, "the deal"), *draws])
    fell = "lost" if end[seat] == 0 else "fell behind"
    if worst and worst.grade.loss >= max(_DECISIVE, -blow / 2) and player.loss >= -player.luck:
        cause = worst.grade.cause
        why = f", by {CAUSES[cause]}" if cause and cause != "other" else ""
        lead = (
            f"{name} {fell} most at move {worst.number}: {worst.grade.move} cost "
            f"{100 * worst.grade.loss:.0f} points{why}."
        )
    elif -blow >= _DECISIVE and -player.luck > player.loss:
        lead = f"{name} {fell} mostly by luck: {draw} cost {-100 * blow:.0f} points."
    else:
        lead = "No one move or draw decided this game."
    return (
        f"{lead} In all, moves cost {name} {100 * player.loss:.0f} points, the others' moves gave "
        f"{100 * player.gifts:.0f}, and luck {'gave' if player.luck >= 0 else 'cost'} "
        f"{abs(100 * player.luck):.0f}."
    )


def own_estimates(record: GameRecord, seat: int) -> dict[int, float]:
    """The chances that a seat's bot gave itself, by the number of moves played before."""
    positions = record.positions() if record.said else []
    return {
        move: thought.value
        for move, thought in record.said.items()
        if thought.value is not None and positions[move].mover == seat
    }

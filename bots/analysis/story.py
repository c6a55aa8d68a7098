"""A review in a sentence or two: where the game was lost, and how much of it was luck."""

from bots.analysis.game_review import PlayerReview, Review
from bots.analysis.reasons import CAUSES
from potion_ai.records import GameRecord
from potion_ai.records.app_tags import AppTags
from potion_ai.support.display_text import counted, printable

_DECISIVE = 0.09  # of winning chances: anything smaller is no story
_MOSTLY = 1.5  # times what moves cost, which luck must cost to take the blame


def tell_story(review: Review, record: GameRecord, name: str | None = None) -> str:
    """Of a loser: `name` or else the person who played, if they lost, or who threw most away."""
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
    blow, draw = min([(player.deal_luck, "the deal"), *draws])
    fell = "lost" if end[seat] == 0 else "fell behind"
    was_luck = -player.luck > _MOSTLY * player.loss
    if record.forfeit:
        deed = "resigned" if record.ending == "resigned" else "forfeited"
        lead = (
            f"{name} {deed} after move {len(record.moves)}, with {end[seat]:.0%} winning chances."
        )
    elif worst and worst.grade.loss >= max(_DECISIVE, -blow / 2) and not was_luck:
        cause = worst.grade.cause
        why = f", by {CAUSES[cause]}" if cause and cause != "other" else ""
        lead = (
            f"{name} {fell} most at move {worst.number}: {worst.grade.move} cost "
            f"{100 * worst.grade.loss:.0f} points{why}."
        )
    elif -blow >= _DECISIVE and was_luck:
        lead = f"{name} {fell} mostly by luck: {draw} cost {-100 * blow:.0f} points."
    elif -player.unexplained >= max(_DECISIVE, player.loss, -player.luck):
        lead = "The review cannot say what decided this game."
    else:
        lead = "No one move or draw decided this game."
    return f"{lead} {_account(player, 'you' if name == 'You' else name)}"


def _account(player: PlayerReview, whom: str) -> str:
    words = (
        f"In all, moves cost {whom} {counted(round(100 * player.loss), 'point')}, the others' "
        f"moves gave {100 * player.gifts:.0f}, and luck {'gave' if player.luck >= 0 else 'cost'} "
        f"{abs(100 * player.luck):.0f}."
    )
    if abs(rest := player.unexplained) >= _DECISIVE:
        words += f" A {'gain' if rest > 0 else 'fall'} of {abs(100 * rest):.0f} is unexplained."
    return words

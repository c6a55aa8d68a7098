"""The review's remarks, shown under the board."""

from collections.abc import Iterator

from textual.content import Content

from bots.analysis.commentary import describe_luck, summarize_review
from bots.analysis.game_review import Review
from bots.analysis.grades import Grade
from potion_ai.records import GameRecord, Place
from potion_ai.support.display_text import counted
from tournaments.reports.formatting import percent, signed_percent, whole_percent
from tui.common import safe_content
from tui.replay.move_list import MARK_STYLES


def about(review: Review, record: GameRecord, place: Place, seat: int) -> Content:
    """The remarks for a place. A variation that the user added has none."""
    return Content("\n").join(_lines(review, record, place, seat))


def _verdict(grade: Grade) -> Content:
    if not grade.is_error:
        return safe_content(grade.reason, "$success" if grade.verdict == "best" else "")
    return Content.assemble(
        (f"{grade.verdict.capitalize()}: ", MARK_STYLES[grade.mark]),
        f"costs {percent(grade.loss)} in winning chances.",
    )


def _lines(review: Review, record: GameRecord, place: Place, seat: int) -> Iterator[Content]:
    if place == Place():
        yield safe_content(summarize_review(review, record, record.players[seat]))
        for each, name in enumerate(record.players):
            player = review.player(each)
            errors = sum(move.seat == each for move in review.errors())
            yield safe_content(f"{name[:12]}: ", "bold") + Content(
                f"accuracy {whole_percent(player.accuracy)}, luck {signed_percent(player.luck)}, "
                f"{counted(errors, 'error')}"
            )
        yield safe_content("n goes to the next error; r retries them.", "$text-muted")
    elif place.line and place.played < len(review.moves):
        grade = review.moves[place.played].grade
        if grade.is_error and place.line[0].bare == grade.best:
            chances = f"{grade.best_value:.0%} against {grade.value:.0%} after {grade.move}"
            yield safe_content(f"The better line: {chances}.", "$success")
    elif not place.line:
        move = review.moves[place.played - 1]
        yield _verdict(move.grade)
        if move.grade.is_error:
            yield safe_content(move.grade.reason)
        if (thought := record.said.get(move.number - 1)) and thought.value is not None:
            views = f"{thought.value:.0%}, and the review gives {move.grade.value:.0%}"
            yield safe_content(
                f"{record.players[move.seat]} rated its own chances at {views}.", "$secondary"
            )
        if move.luck:
            luck = f"{signed_percent(move.luck[move.seat])} for {record.players[move.seat]}"
            yield safe_content(f"Luck of the draw: {luck}.", "$secondary")
        if move.luck_reason:
            yield safe_content(describe_luck(move, record.players))

"""Hints, the tutor's warnings, and the closing remark. Hints and warnings see only the position."""

from collections.abc import Sequence

from bots.analysis.analyzer import Analyzer
from bots.analysis.grades import distinct, grade_move
from bots.analysis.reasons import CAUSES, describe_line, explain
from bots.specs.kinds import LEVELS
from potion_ai import Candidate, Move, Position
from potion_ai.records.app_tags import AppTags
from potion_ai.wording import card_name, marbles_at
from tournaments.practice.rating import why_unrated
from tui.common.background import think
from tui.play.live_game import LiveGame

_MOVES_IN_A_HINT = 3


async def hint(position: Position) -> tuple[Move, str, list[str]]:
    """Return the best move, a caption for it, and a line for each of the top moves."""

    def rank(analyzer: Analyzer) -> tuple[Candidate, list[str]]:
        found = analyzer.candidates(position, checked=_MOVES_IN_A_HINT)
        best, *others = distinct(position, found)[:_MOVES_IN_A_HINT]
        expected = describe_line(position, best, analyzer)
        lines = [f"{best.move} {best.value:.0%}  The best. Expect that {expected}."]
        for other in others:
            cause, why = explain(position, other, best, analyzer)
            if best.value - other.value < 0.02:
                why = "About as good."
            elif cause == "other":
                why = f"Expect that {describe_line(position, other, analyzer)}."
            lines.append(f"{other.move} {other.value:.0%}  {why}")
        return best, lines

    best, lines = await think(Analyzer, rank)
    move = best.move
    if move.spots:
        action = f"take {marbles_at(position, move)}, {move}"
    else:
        action = f"brew {card_name(position, move.card)}" if move.card else "end the turn"
    return move, f"Hint: {action} ({best.value:.0%} to win).", lines


async def warning(position: Position, move: Move, *, is_second: bool) -> str | None:
    """Return a warning if the move is a blunder. Only a second warning gives the full reason."""
    grade = await think(Analyzer, lambda analyzer: grade_move(position, move, analyzer))
    if grade.verdict != "blunder":
        return None
    theme = f"Think about {CAUSES[grade.cause or 'other']}."
    if grade.cause == "other":
        theme = "Look at what the next player can do after it, and what is then left for you."
    return (
        f"{move} looks like a blunder: your winning chances would fall from "
        f"{grade.best_value:.0%} to {grade.value:.0%}.\n\n" + (grade.reason if is_second else theme)
    )


def rating_notice(live: LiveGame, *, has_tutor: bool) -> str:
    """Whether the game counts toward the person's rating, and if not, why."""
    tags = AppTags.read(live.record().tags)
    tutor = ["tutor"] if has_tutor and not live.is_over else []
    if reason := why_unrated(tags._replace(aids=[*tags.aids, *tutor])):
        return f"This game is not rated: {reason}."
    if live.is_over:
        return "This game was rated."
    return "This game is rated, unless you use a hint or undo."


def closing_remark(live: LiveGame, winners: Sequence[int]) -> str:
    """A sentence after the game that suggests what to try next."""
    if len(live.people) != 1:
        return "The review shows where the game turned, and what was luck."
    if "lesson" in live.aids:
        return "That is the whole game! Review it, or play a rematch with full hands of four cards."
    if live.people[0] not in winners:
        return "The review shows where you lost the game, and lets you retry your errors."
    specs = [player.spec for player in live.players]
    beaten = [rank for rank, level in enumerate(LEVELS) if level.spec in specs]
    if beaten and beaten[-1] + 1 < len(LEVELS):
        return f"Well brewed! Are you ready for {LEVELS[beaten[-1] + 1].name}?"
    return "Well brewed! The review shows how much of it was skill."

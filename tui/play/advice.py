"""Hints, the tutor's warnings, and the closing remark. Hints and warnings see only the position."""

from bots.analysis.analyzer import Analyzer
from bots.analysis.grades import distinct, grade_move
from bots.analysis.reasons import CAUSES
from potion_ai import Move, Position
from potion_ai.records.app_tags import AppTags
from potion_ai.rules.descriptions import describe_changes
from potion_ai.rules.house_rules import fair_rules
from potion_ai.support.display_text import listed
from potion_ai.wording import card_name, describe_bonuses, describe_line, marbles_at
from tournaments.practice.matches import describe_score
from tournaments.practice.rating import why_unrated
from tui.common.background import think
from tui.play.live_game import LiveGame

_MOVES_IN_A_HINT = 3


async def hint(position: Position) -> tuple[Move, str, list[str]]:
    """Return the best move, a caption for it, and a line for each of the top moves."""

    found = await think(Analyzer, lambda it: it.candidates(position, checked=_MOVES_IN_A_HINT))
    top = distinct(position, found)[:_MOVES_IN_A_HINT]
    lines = [f"{it.move} {it.value:>4.0%}  {describe_line(position, it.line)}" for it in top]
    move = top[0].move
    if move.spots:
        action = f"take {marbles_at(position, move)}, {move}"
    else:
        action = f"brew {card_name(position, move.card)}" if move.card else "end the turn"
    return move, f"Hint: {action} ({top[0].value:.0%} to win).", lines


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


def rating_notice(live: LiveGame) -> str:
    """Whether the game counts toward the person's rating, and if not, why."""
    if reason := why_unrated(AppTags.read(live.record().tags)):
        return f"This game is not rated: {reason}."
    if live.is_over:
        return "This game was rated."
    if live.has_tutor:
        return "The tutor is on, so this game will not be rated; t turns it off."
    return "This game is rated, unless you use a hint or undo."


def opening_remark(live: LiveGame) -> str:
    """What a player should know in the first round: the rules, and what the game counts for."""
    rules = live.game.rules
    changes = "" if "lesson" in live.aids else describe_changes(rules, with_bonuses=False)
    notice = rating_notice(live)
    if live.is_by_message:
        notice = f"You are {listed(live.names[seat] for seat in live.people)}."
    return " ".join(filter(None, (changes, describe_bonuses(rules, live.names), notice)))


def closing_remark(live: LiveGame) -> str:
    """What to say after the game: the score of the match, or what to try next."""
    if live.match is not None:
        return describe_score([*live.earlier, live.record()], is_over=not live.has_next_game)
    if live.is_by_message:
        return "If your friend has not seen the end yet, send it."
    if "lesson" in live.aids:
        offer = "Now try a match under the fair rules, where moving first is no advantage."
        return f"That is the whole game! {offer} {describe_changes(fair_rules(2))}"
    return "The review shows where the game turned and what was luck, and lets you retry errors."

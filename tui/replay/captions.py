"""The captions, headings and notes that the replay shows for a place in a game."""

from textual.content import Content

from potion_ai import Position, wording
from potion_ai.annotations.tree import GameTree
from potion_ai.records import GameRecord, Place
from potion_ai.records.record import Thought
from tournaments.reports.formatting import duration
from tui.common import safe_content

_MAX_CHARACTERS, _MAX_LINES = 20_000, 500

MARK_NAMES = {
    "!": "good",
    "?": "mistake",
    "!!": "brilliant",
    "??": "blunder",
    "!?": "interesting",
    "?!": "inaccuracy",
}


def caption(game: GameTree, place: Place) -> str:
    """The move that leads to a place, in words."""
    if (move := game.move_to(place)) is None:
        return ""
    before = game.position(place.parent)
    return f"{game.record.players[before.mover]} {wording.describe_move(before, move)}."


def heading(game: GameTree, place: Place) -> str:
    if place == Place():
        return f"Start · {game.end.move} moves"
    parts = [
        f"Variation, move {place.move}" if place.line else f"Move {place.move} of {game.end.move}"
    ]
    if mark := game.mark(place):
        parts.append(f"{mark} {MARK_NAMES[mark]}")
    if not place.line and (seconds := game.record.times[place.played - 1]) >= 0.001:
        parts.append(duration(seconds))
    return " · ".join(parts)


def notes(game: GameTree, place: Place) -> Content:
    """The comments on a place, plus the house rules at the start and the result at the end."""
    record = game.record
    comments = game.comments(place)
    parts = [_clipped("\n".join(note.text for note in comments))] if comments else []
    if not place.line and (thought := record.said.get(place.played - 1)):
        parts.append(_clipped(_thought(thought, game.position(place.parent)), "$text-muted"))
    if place == game.end:
        parts.append(safe_content(result(record), "bold"))
        if record.forfeit and record.forfeit.detail:
            parts.append(_clipped(record.forfeit.detail, "$text-muted"))
    if place == Place():
        if rules := wording.describe_rules(record.rules):
            parts.append(safe_content(f"House rules: {rules}", "$text-muted"))
        if bonuses := wording.describe_bonuses(record.rules, record.players):
            parts.append(safe_content(bonuses, "$text-muted"))
    if not parts:
        about = "the whole game" if place == Place() else "this move"
        parts.append(safe_content(f"c comments on {about}; t tries another line.", "$text-muted"))
    return Content("\n").join(parts)


def _thought(thought: Thought, before: Position) -> str:
    parts = [] if thought.value is None else [f"{thought.value:.0%} winning chances"]
    parts += [wording.describe_line(before, thought.line), thought.text]
    return f"The bot thought: {' · '.join(filter(None, parts))}"


def _clipped(text: str, style: str = "") -> Content:
    """Cut a very long text, which would be slow to lay out, and say how much is left out."""
    shown = "\n".join(text[:_MAX_CHARACTERS].split("\n")[:_MAX_LINES])
    if shown == text:
        return safe_content(text, style, lines=True)
    rest = f"\n… {len(text) - len(shown):,} more characters, which `potion export` writes."
    return safe_content(shown, style, lines=True) + safe_content(rest, "$text-muted", lines=True)


def result(record: GameRecord) -> str:
    if record.ending == "unfinished":
        return "The game stops here, unfinished."
    outcome = wording.describe_result(record.players, record.winners)
    if record.forfeit is None:
        return f"{outcome}, {' : '.join(map(str, record.scores))}."
    loser = record.players[record.forfeit.seat]
    action = "resigned" if record.ending == "resigned" else f"forfeited: {record.forfeit.reason}"
    return f"{loser} {action.rstrip('.')}. {outcome}."

"""The list of a game's moves, with its marks, comments and variations."""

from dataclasses import dataclass
from typing import NamedTuple

from textual.content import Content
from textual.message import Message

from potion_ai import Move
from potion_ai.annotations.tree import GameTree
from potion_ai.records import Place
from tui.common import safe_content
from tui.replay.line_list import LineList, fitted

MARK_STYLES = {
    "!": "bold $success",
    "!!": "bold $success",
    "!?": "bold $secondary",
    "?!": "bold $accent",
    "?": "bold $warning",
    "??": "bold $error",
}
_MAX_INDENT = 4  # deeper variations get no further indent


class Entry(NamedTuple):
    """A line of the list: a move, or the start of a comment on it."""

    place: Place
    indent: str
    comment: str | None = None


class MoveList(LineList, can_focus=False):
    """Highlights the screen's current place, and posts `Picked` when a move is clicked."""

    @dataclass
    class Picked(Message):
        place: Place

    def __init__(self, game: GameTree) -> None:
        super().__init__(classes="panel")
        self.border_title = "Moves"
        self.show(game)

    def show(self, game: GameTree) -> None:
        self._game = game
        self._entries: list[Entry] = []
        self._line_of: dict[Place, int] = {}
        depth, is_first = 0, False
        for step in (Place(), *game.walk()):
            if isinstance(step, str):
                depth, is_first = depth + (1 if step == "(" else -1), step == "("
                continue
            bars = "│" * min(depth, _MAX_INDENT)
            if not is_first and _is_hidden(game, step):
                self._line_of[step] = self._line_of[step.parent]
                continue
            self._line_of[step] = len(self._entries)
            self._entries.append(Entry(step, f"{bars[1:]}┌" if is_first else bars))
            self._entries += (Entry(step, bars, note.text[:200]) for note in game.comments(step))
            is_first = False
        self.set_count(len(self._entries))

    def line_of(self, place: Place) -> int:
        return self._line_of[place]

    def line(self, number: int, width: int) -> Content:
        place, indent, comment = self._entries[number]
        bars, move = Content.styled(indent, "$primary"), self._game.move_to(place)
        if comment is not None:
            return bars + safe_content(f"  ✎ {comment}", "italic $accent")
        if move is None:
            return Content.styled("   start", "$text-muted")
        mark = self._game.mark(place)
        text = Content.assemble(
            bars,
            (f"{place.move:>2} ", "$text-muted"),
            (_short(move), "$text-muted" if move.kind == "end" else ""),
            (mark, MARK_STYLES.get(mark, "")),
        )
        before = self._game.move_to(place.parent)
        if before and before.kind != "end":
            return text
        name = self._game.record.players[self._game.position(place.parent).mover]
        return fitted(text, max(11, text.cell_length + 1)) + safe_content(
            name[:width], "$text-muted"
        )

    def on_line_list_clicked(self, event: LineList.Clicked) -> None:
        self.post_message(self.Picked(self._entries[event.line].place))


def _is_hidden(game: GameTree, place: Place) -> bool:
    """An `end` without draws gets no line, unless it has a mark, a comment or alternatives."""
    before = game.move_to(place.parent)
    is_bare = str(game.move_to(place)) == "end" and before is not None and before.kind != "end"
    has_others = len(game.children(place.parent)) > 1
    return is_bare and not (game.mark(place) or game.comments(place) or has_others)


def _short(move: Move) -> str:
    """The board shows what was drawn, so the list only says that something was."""
    if move.drawn_marbles or move.drawn_cards:
        return "refill" if move.drawn_marbles else "new card"
    return str(move)

"""The analyzer's best moves for the position on screen."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual import work
from textual.content import Content
from textual.message import Message

from bots.analysis.analyzer import Analyzer
from bots.analysis.grades import Grade, distinct
from bots.analysis.method import Method
from potion_ai import Candidate, Move, Position
from tui.common import safe_content
from tui.common.background import off_thread, think
from tui.replay.line_list import LineList

Reviewed = tuple[Method, Grade | None]  # how a game was reviewed, and the grade at one position

SHOWN = 5
_ROUGH = Method(effort=0.1)  # gives a first answer, while the analyzer still thinks
_DELAY_SECONDS = 0.12  # wait before a search, in case a held key is stepping through moves


class BestMoves(LineList, can_focus=False):
    """Lists the best moves of `position`. A new position clears the list at once."""

    DEFAULT_CSS = f"BestMoves {{ height: {SHOWN + 2}; }}"

    @dataclass
    class Picked(Message):
        position: Position
        move: Move

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__(classes="panel")
        self._names = names
        self.display = False
        self.cursor = -1
        self.position: Position | None = None
        self.candidates: list[Candidate] = []
        self.reviewed_at: Callable[[Position], Reviewed] = lambda position: (Method(), None)

    def ask(self, position: Position, *, again: bool = False) -> None:
        wanted = position if self.display else None
        if wanted == self.position and not again:
            return
        self.position = wanted
        self.workers.cancel_node(self)
        self.border_title = safe_content(f"Best for {self._names[position.mover]}")
        self.candidates = []
        self.border_subtitle = "the game is over" if position.is_over else "thinking…"
        self.set_count(0)
        if wanted and not position.is_over:
            self._think(position)

    def line(self, number: int, width: int) -> Content:
        candidate = self.candidates[number]
        room = width - len("brew12  100% ")
        filled = round(room * candidate.value)
        return Content.assemble(
            f"{candidate.move!s:<7}",
            ("━" * filled, "$success"),
            ("┈" * (room - filled), "$border-blurred"),
            f"{candidate.value:>5.0%}",
        )

    def on_line_list_clicked(self, event: LineList.Clicked) -> None:
        if self.position and event.line < len(self.candidates):
            self.post_message(self.Picked(self.position, self.candidates[event.line].move))

    @work
    async def _think(self, position: Position) -> None:
        await asyncio.sleep(_DELAY_SECONDS)
        method, grade = await off_thread(lambda: self.reviewed_at(position))
        if grade:
            first = [Candidate(grade.best, grade.best_value), Candidate(grade.move, grade.value)]
        else:
            first = await think(lambda: Analyzer(_ROUGH), lambda it: it.candidates(position, (), 0))
        self._show(position, first, "thinking…")
        also = [grade.move] if grade else []
        found = await think(
            lambda: Analyzer(method), lambda it: it.candidates(position, also, SHOWN)
        )
        self._show(position, _as_in_review(found, grade) if grade else found, "winning chances")

    def _show(self, position: Position, candidates: list[Candidate], caption: str) -> None:
        if position == self.position:
            self.candidates, self.border_subtitle = distinct(position, candidates)[:SHOWN], caption
            self.set_count(len(self.candidates))


def _as_in_review(candidates: list[Candidate], grade: Grade) -> list[Candidate]:
    """Start from the review's value of the position. The losses are the review's already."""
    shift = grade.best_value - candidates[0].value
    ranked = sorted(candidates, key=lambda candidate: candidate.move != grade.best)
    return [Candidate(each.move, max(each.value + shift, 0.0)) for each in ranked]

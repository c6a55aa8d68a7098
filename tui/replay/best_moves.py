"""A bot's best moves for the position on screen."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from textual import work
from textual.content import Content
from textual.message import Message

from bots.analysis.analyzer import create_analyzer
from bots.analysis.grades import distinct
from potion_ai import Candidate, Move, Position
from tui.common import safe_content
from tui.common.background import think
from tui.replay.line_list import LineList

SHOWN = 5
_EFFORTS = (0.3, 3.0)  # a quick answer, then a better one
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

    def ask(self, position: Position) -> None:
        wanted = position if self.display else None
        if wanted == self.position:
            return
        self.position = wanted
        self.workers.cancel_node(self)
        self.border_title = safe_content(f"Best for {self._names[position.mover]}")
        self._show([], "the game is over" if position.is_over else "thinking…")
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
        for effort in _EFFORTS:
            candidates = await think(
                partial(create_analyzer, effort), lambda analyzer: analyzer.candidates(position)
            )
            if position == self.position:
                self._show(distinct(position, candidates)[:SHOWN], "winning chances")

    def _show(self, candidates: list[Candidate], caption: str) -> None:
        self.candidates, self.border_subtitle = candidates, caption
        self.set_count(len(candidates))

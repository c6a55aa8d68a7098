"""The table of games."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from potion_ai.records import ENDINGS, GameIndex
from potion_ai.records.app_tags import local_date
from potion_ai.records.selection import margins
from tui.common import safe_content
from tui.replay.line_list import LineList, fitted

_ENDING_LABELS = {"unfinished": "stopped", "resigned": "gave up"}
_MAX_SEAT_WIDTH = 40
_MIN_SEAT_WIDTH_WITH_DATES = 16
_DATE_WIDTH = len(" 2026-12-31 23:59")


class Heading(Widget):
    """The names of the table's columns."""

    def render(self) -> Content:
        table = self.screen.query_one(GameTable)
        return Content(" ") + table.heading(table.scrollable_content_region.width - 1)


class GameTable(LineList, can_focus=True):
    """The `rows` of an index, one game a line."""

    BINDINGS = [
        Binding("enter", "open", "Open", tooltip="Replay the game"),
        Binding("up,k", "step(-1)", "Previous game", show=False),
        Binding("down,j", "step(1)", "Next game", show=False),
        Binding("pageup", "page(-1)", "A page up", show=False),
        Binding("pagedown", "page(1)", "A page down", show=False),
        Binding("home", "jump(False)", "The top of the list", show=False),
        Binding("end", "jump(True)", "The end of the list", show=False),
    ]

    @dataclass
    class Opened(Message):
        row: int

    def __init__(self) -> None:
        super().__init__()
        self.index: GameIndex | None = None
        self.rows: NDArray[np.intp] = np.zeros(0, np.intp)
        self.game_id: int | None = None  # the game under the cursor, kept when the rows change
        self._seats = 2
        self._has_dates = False

    def show(self, index: GameIndex, rows: NDArray[np.intp], *, keep_cursor: bool) -> None:
        self.index, self.rows = index, rows
        self._seats = int(index.rows["seats"].max(initial=2))
        self._has_dates = bool((index.rows["deal"] < 0).any())
        self.set_count(len(rows))
        if not keep_cursor or self.game_id is None:
            self.point_at(0)
            return
        found = np.flatnonzero(index.rows["id"][rows] == np.uint64(self.game_id))
        if self.cursor not in found:
            self.point_at(int(found[0]) if len(found) else self.cursor)

    def point_at(self, number: int) -> None:
        super().point_at(number)
        if self.index and self.count:
            self.game_id = int(self.index.rows["id"][self.rows[self.cursor]])

    def heading(self, width: int) -> Content:
        seats = [Content(f" Seat {seat + 1}") for seat in range(self._seats)]
        return self._columns("Game", seats, "Margin", "Moves", "Notes", "Played", width)

    def line(self, number: int, width: int) -> Content:
        index, place = self.index, int(self.rows[number])
        if index is None or place >= len(index):
            return Content()
        row, room = index.rows[place], self._seat_width(width)
        seats = [self._seat(index, row, seat, room) for seat in range(row["seats"])]
        seats += [Content()] * (self._seats - len(seats))
        ending = ENDINGS[row["ending"]]
        margin = str(margins(index.rows[place : place + 1])[0]) if ending == "finished" else ending
        return self._columns(
            str(place + 1),
            seats,
            _ENDING_LABELS.get(margin, margin),
            str(row["moves"]),
            "✎" if row["has_notes"] else "",
            local_time(index.app_tags(place).date) if self._shows_dates(width) else "",
            width,
        )

    def action_step(self, lines: int) -> None:
        self.point_at(self.cursor + lines)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * self.size.height)

    def action_jump(self, to_end: bool) -> None:
        self.point_at(self.count if to_end else 0)

    def action_open(self) -> None:
        if self.count:
            self.post_message(self.Opened(int(self.rows[self.cursor])))

    def on_line_list_clicked(self, event: LineList.Clicked) -> None:
        self.point_at(event.line)
        self.action_open()

    def _seat(self, index: GameIndex, row: np.void, seat: int, room: int) -> Content:
        has_won = row["winners"] >> seat & 1
        score, style = f"{row['scores'][seat]:>3} ", "$success" if has_won else ""
        name = safe_content(index.names[row["players"][seat]][: 4 * room], style)
        return Content.assemble(("★" if has_won else " ", style), (score, style), name)

    def _columns(
        self,
        number: str,
        seats: list[Content],
        margin: str,
        moves: str,
        notes: str,
        date: str,
        width: int,
    ) -> Content:
        room = self._seat_width(width)
        return Content.assemble(
            (f"{number:>{self._digits}} ", "$text-muted"),
            *(fitted(seat, room - 1) + " " for seat in seats),
            f"{margin:>7} {moves:>5} ",
            (f"{notes:^5}", "$accent" if len(notes) == 1 else ""),
            safe_content(f" {date}" if self._shows_dates(width) else "", "$text-muted"),
        )

    @property
    def _digits(self) -> int:
        return max(len("Game"), len(str(len(self.index or ()))))

    def _room_for_seats(self, width: int) -> int:
        return width - self._digits - len(" stopped Moves Notes")

    def _shows_dates(self, width: int) -> bool:
        room = (self._room_for_seats(width) - _DATE_WIDTH) // self._seats
        return self._has_dates and room >= _MIN_SEAT_WIDTH_WITH_DATES

    def _seat_width(self, width: int) -> int:
        room = self._room_for_seats(width) - _DATE_WIDTH * self._shows_dates(width)
        return min(room // self._seats, _MAX_SEAT_WIDTH)


def local_time(date: str) -> str:
    return local_date(date)[:16].replace("T", " ")

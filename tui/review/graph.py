"""A clickable bar graph of values from 0 to 1, drawn in block characters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from tui.replay.move_list import MARK_STYLES

_EIGHTHS = " ▁▂▃▄▅▆▇█"


class Graph(Widget):
    """One bar for each value, stretched or squeezed to the width, over a line of marks."""

    ALLOW_SELECT = False

    @dataclass
    class Picked(Message):
        point: int

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id, classes="panel")
        self.values: Sequence[float] = ()
        self.cursor: int | None = None
        self._marks: Mapping[int, str] = {}
        self._dots: Mapping[int, float] = {}

    def show(
        self,
        values: Sequence[float],
        marks: Mapping[int, str],
        cursor: int | None = None,
        dots: Mapping[int, float] | None = None,
    ) -> None:
        """`dots` is a second series, drawn as dots at some of the points."""
        self.values, self._marks, self.cursor, self._dots = values, marks, cursor, dots or {}
        self.refresh()

    def point_at(self, column: int) -> int:
        """The point shown in a column. If several points share the column, prefer a marked one."""
        return min(self._points_in(column), key=lambda point: point not in self._marks)

    def render(self) -> Content:
        width, height = self.size.width, self.size.height - 1
        if not self.values:
            return Content()
        columns = range(width)
        points = [
            self.cursor if self.cursor in self._points_in(x) else self.point_at(x) for x in columns
        ]
        lines = [
            Content.assemble(*(self._cell(point or 0, row, height) for point in points))
            for row in reversed(range(height))
        ]
        return Content("\n").join([*lines, Content.assemble(*map(self._foot, columns))])

    def on_click(self, event: events.Click) -> None:
        if self.values and (offset := event.get_content_offset(self)) is not None:
            self.post_message(self.Picked(self.point_at(offset.x)))

    def _points_in(self, column: int) -> range:
        first, end = (x * len(self.values) // self.size.width for x in (column, column + 1))
        return range(first, max(end, first + 1))

    def _cell(self, point: int, row: int, height: int) -> tuple[str, str]:
        if point in self._dots and row == min(int(self._dots[point] * height), height - 1):
            return "•", "bold $warning"
        filled = max(row == 0, min(8, round(8 * (self.values[point] * height - row))))
        if not filled:
            return "┈" if row == height // 2 else " ", "$border-blurred"
        is_upper = self.values[point] >= 0.5
        colour = "$accent" if point == self.cursor else "$primary" if is_upper else "$primary 55%"
        return _EIGHTHS[filled], colour

    def _foot(self, column: int) -> tuple[str, str]:
        """The cursor, or a mark, in the first column of its point."""
        points, point = self._points_in(column), self.point_at(column)
        if column and self._points_in(column - 1) == points:
            return " ", ""
        if self.cursor in points:
            return "▲", "bold $accent"
        mark = self._marks.get(point, "")
        return {"??": "⁇", "?!": "⁈"}.get(mark, mark or " "), MARK_STYLES.get(mark, "")

"""A scrolling list that paints only the visible lines, so that it is fast at any length."""

from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip


def fitted(content: Content, width: int) -> Content:
    """Truncate or pad `content` to exactly `width` cells."""
    return content.truncate(width, ellipsis=True, pad=True) if width > 0 else Content()


class LineList(ScrollView, inherit_bindings=False):
    """Override `line`. The cursor's line has a pointer as well as a colour."""

    DEFAULT_CSS = "LineList { overflow: hidden auto; background: $background; }"
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        line: int

    def __init__(self, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.count = 0
        self.cursor = 0

    def line(self, number: int, width: int) -> Content:
        raise NotImplementedError

    def set_count(self, count: int) -> None:
        self.count = count
        self.virtual_size = Size(0, count)
        self.refresh()

    def point_at(self, number: int) -> None:
        self.cursor = max(0, min(number, self.count - 1))
        self._scroll_to_cursor()
        self.refresh()

    def render_line(self, y: int) -> Strip:
        number, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if number >= self.count:
            return Strip.blank(width, self.rich_style)
        is_cursor = number == self.cursor
        pointer = Content.styled("▶" if is_cursor else " ", "$accent")
        content = fitted(pointer + self.line(number, width - 1), width)
        content = content.stylize("bold on $panel") if is_cursor else content
        style = self.visual_style
        segments = [
            Segment(text, part.rich_style)
            for text, part in content.render(style, end="", parse_style=self._get_style)
        ]
        return Strip(segments)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (number := offset.y + self.scroll_offset.y) < self.count:
            self.post_message(self.Clicked(number))

    def on_resize(self) -> None:
        self.call_after_refresh(self._scroll_to_cursor)

    def _scroll_to_cursor(self) -> None:
        around = Region(0, max(0, self.cursor - 2), 1, 5)
        self.scroll_to_region(around, animate=False, immediate=True, force=True, x_axis=False)

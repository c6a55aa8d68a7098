"""A grid of styled characters that also records the clickable regions."""

import functools
import itertools
from collections.abc import Iterable
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.geometry import Region
from textual.strip import Strip

from tui.board.view import EditTarget, Target
from tui.common import theme
from tui.common.text import shorten


class Span(NamedTuple):
    """A piece of text with its style."""

    text: str
    colour: str = theme.TEXT
    bold: bool = False
    background: str = theme.BACKGROUND


def width_of(line: Iterable[Span]) -> int:
    return sum(cell_len(span.text) for span in line)


@functools.cache
def faded(colour: str, share: float = 0.62) -> str:
    return Color.parse(colour).blend(Color.parse(theme.BACKGROUND), share).hex


@functools.cache
def _style(colour: str, bold: bool, background: str) -> Style:
    return Style(color=colour, bgcolor=background, bold=bold)


BLANK = _style(theme.TEXT, False, theme.BACKGROUND)


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.targets: dict[Target, Region] = {}
        self.edit_targets: dict[EditTarget, Region] = {}  # smaller regions come first
        self._cells = [[(" ", BLANK)] * width for _ in range(height)]

    def put(self, x: int, y: int, *line: Span) -> int:
        """Write spans from column `x`, clipped at the edge. Return the column after the text."""
        if not 0 <= y < self.height or x < 0:
            return x
        for span in line:
            text = shorten(span.text, self.width - x)
            size, style = cell_len(text), _style(*span[1:])
            # Wide and combining characters stay together, in the first of their cells.
            cells = text if size == len(text) else [text, *[""] * size][:size]
            self._cells[y][x : x + size] = [(cell, style) for cell in cells]
            x += size
        return x

    def put_right(self, right: int, y: int, *line: Span) -> None:
        self.put(right - width_of(line), y, *line)

    def frame(self, area: Region, colour: str = theme.LINE, shape: str = "╭─╮│╰╯") -> None:
        x, y, width, height = area
        flat = shape[1] * (width - 2)
        self.put(x, y, Span(shape[0] + flat + shape[2], colour))
        for row in range(y + 1, y + height - 1):
            self.put(x, row, Span(shape[3], colour))
            self.put(x + width - 1, row, Span(shape[3], colour))
        self.put(x, y + height - 1, Span(shape[4] + flat + shape[5], colour))

    def target_at(self, x: int, y: int) -> Target | None:
        return next((key for key, area in self.targets.items() if area.contains(x, y)), None)

    def edit_target_at(self, x: int, y: int) -> EditTarget | None:
        return next((key for key, area in self.edit_targets.items() if area.contains(x, y)), None)

    def strip(self, y: int) -> Strip:
        if not 0 <= y < self.height:
            return Strip.blank(self.width, BLANK)
        runs = (list(run) for _, run in itertools.groupby(self._cells[y], lambda cell: id(cell[1])))
        return Strip([Segment("".join(text for text, _ in run), run[0][1]) for run in runs])

"""Painting the tracks and their marbles."""

import functools
from typing import NamedTuple

from textual.geometry import Region

from potion_ai import Rules
from potion_ai.moves import TRACK_LETTERS, Spot
from potion_ai.rules.cards import LETTERS
from tui.board.canvas import Canvas, Span, faded, width_of
from tui.board.view import BoardView, EditTarget, Mark
from tui.common import theme


class Sprite(NamedTuple):
    """A marble's picture: its rows from the top to the middle, and the rows between two places."""

    top: tuple[str, ...]
    pitch: int

    @property
    def width(self) -> int:
        return len(self.top[0])

    @property
    def height(self) -> int:
        return 2 * len(self.top) - 1

    def panel_size(self, rules: Rules) -> tuple[int, int]:
        width = rules.tracks * (self.width + 1) + 5
        return max(width, 19), (rules.depth - 1) * self.pitch + self.height + 3


SPRITES = (
    Sprite((" ▁▄▅▅▅▄▁ ", "▄███████▄", "█████████"), 5),
    Sprite(("▂▅▅▅▂", "█████"), 3),
    Sprite(("███",), 2),
    Sprite(("███",), 1),
)
_EIGHTHS = " ▁▂▃▄▅▆▇█"


@functools.cache
def _picture(sprite: Sprite, colour: str, background: str) -> list[list[Span]]:
    """Block characters only grow from below, so the lower half swaps the two colours."""

    def cell(eighths: int, below: str, above: str) -> Span:
        if eighths in (0, 8):
            return Span(" ", background=below if eighths else above)
        return Span(_EIGHTHS[eighths], below, background=above)

    heights = [[_EIGHTHS.index(block) for block in row] for row in sprite.top]
    upper = [[cell(height, colour, background) for height in row] for row in heights]
    return upper + [
        [cell(8 - height, background, colour) for height in row] for row in heights[-2::-1]
    ]


def paint_tracks(canvas: Canvas, area: Region, view: BoardView, sprite: Sprite) -> None:
    rules = view.position.rules
    canvas.frame(area)
    canvas.put(area.x + 2, area.y, Span(" Tracks ", theme.MUTED, True))
    _paint_bag(canvas, area, view.position.bag)
    spare_rows = area.height - sprite.panel_size(rules)[1]
    step = sprite.width + 1
    left = area.x + (area.width - rules.tracks * step - 5) // 2 + 4
    floor = area.bottom - 2 - spare_rows // 2
    tops = [floor - sprite.height - place * sprite.pitch for place in range(rules.depth)]
    for place, top in enumerate(tops, 1):
        canvas.put(left - 2, top + sprite.height // 2, Span(str(place), theme.MUTED))
    touched = {spot.track for move in view.last for spot in move.spots}
    for track, marbles in enumerate(view.tracks):
        x, letter = left + track * step, TRACK_LETTERS[track]
        label = Span(f"‹{letter}›", theme.ACCENT) if track in touched else Span(f" {letter}")
        canvas.put(x + sprite.width // 2 - 1, floor, label._replace(bold=True))
        for place, top in enumerate(tops):
            cell = Region(x, top, sprite.width, sprite.height)
            _paint_place(canvas, cell, view, sprite, Spot(track, place), marbles[place : place + 1])


def _paint_place(
    canvas: Canvas, cell: Region, view: BoardView, sprite: Sprite, spot: Spot, marble: str
) -> None:
    centre, middle = cell.x + cell.width // 2, cell.y + cell.height // 2
    mark = view.marks.get(spot)
    canvas.edit_targets[EditTarget("place", *spot)] = cell
    if spot == view.cursor:
        canvas.put(cell.x - 1, middle, Span("▶", theme.TEXT, True))
        canvas.put(cell.right, middle, Span("◀", theme.TEXT, True))
    if not marble.strip():
        if mark is Mark.EXPLODES:
            for row, sparks in enumerate(("╲ ╱", "─✸─", "╱ ╲"), middle - 1):
                if cell.y <= row < cell.bottom:
                    canvas.put(centre - 1, row, Span(sparks, theme.ACCENT, True))
        else:
            canvas.put(centre, middle, Span("·", theme.LINE))
        return
    colour, text = theme.MARBLES[marble], theme.BACKGROUND
    if mark is Mark.FADED:
        colour, text = faded(colour, 0.72), theme.MUTED
    background = theme.LINE if spot == view.cursor or mark is Mark.PICKED else theme.BACKGROUND
    for y, spans in enumerate(_picture(sprite, colour, background), cell.y):
        canvas.put(cell.x, y, *spans)
    before, after = mark.value if mark else "  "
    canvas.put(centre - 1, middle, Span(before + marble + after, text, True, colour))
    canvas.targets[spot] = cell


def _paint_bag(canvas: Canvas, area: Region, bag: str) -> None:
    total = [Span(f" Bag {len(bag)} ", theme.MUTED)]
    colours = [Span(f"{letter}{bag.count(letter)} ", theme.MARBLES[letter]) for letter in LETTERS]
    if width_of(total + colours) <= area.width - 3:
        canvas.put(area.x + 2, area.bottom - 1, *total, *colours)
        return
    canvas.put_right(area.right - 1, area.y, *total)
    if width_of(colours) < area.width - 2:
        canvas.put(area.x + 1, area.bottom - 1, Span(" "), *colours)

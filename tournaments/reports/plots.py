"""Plots as inline SVG. Colours come from the page's style, so they follow light and dark."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from potion_ai.support.display_text import cut_middle, printable
from tournaments.reports.blocks import BarPlot, IntervalPlot, LinePlot, Plot

COLOURS = 8  # the classes s0, s1, ... that the page's style defines

WIDE, NARROW = 760, 320  # a page has each plot in both widths, and shows the one that fits

_HEIGHT = 260
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 22, 12, 44
_ROW_HEIGHT = 24
_LETTER_WIDTH = 7.5  # the width to allow for a letter of a label
_LONGEST_LABEL = 34


@dataclass(frozen=True)
class _Axis:
    """Maps values from `low` to `high` onto the pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def over(cls, values: Iterable[float], start: float, end: float, pad: float = 0.05) -> "_Axis":
        known = list(values) or [0.0]
        low, high = min(known), max(known)
        margin = (high - low) * pad if high - low > 1e-9 else 0.5
        return cls(low - margin, high + margin, start, end)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self, least_step: float = 0.0) -> list[float]:
        """Return a few round values within the axis."""
        most = 7 if self.end - self.start > NARROW or self.end < self.start else 5
        rough = max((self.high - self.low) / most, least_step)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [round(count * step, 12) for count in range(first, last + 1)]


class _Canvas:
    def __init__(self, title: str, width: int, height: float) -> None:
        self.right = width - _RIGHT
        self.root = ElementTree.Element("svg", viewBox=f"0 0 {width} {height}", role="img")
        self.root.set("class", "narrow" if width == NARROW else "wide")
        self.root.set("aria-label", printable(title))

    def add(self, tag: str, style: str, tooltip: str = "", **where: float | str) -> None:
        shape = self._shape(tag, style, where)
        if tooltip:
            ElementTree.SubElement(shape, "title").text = printable(tooltip)

    def write(self, text: str, x: float, y: float, align: str = "middle") -> None:
        self._shape("text", align, {"x": x, "y": y}).text = printable(text)

    def value_axis(self, y: _Axis, style: str) -> None:
        for tick in y.ticks():
            self.add("line", "grid", x1=_LEFT, x2=self.right, y1=y(tick), y2=y(tick))
            self.write(style.format(tick), _LEFT - 8, y(tick) + 4, "end")

    def name_axis(self, names: Sequence[str], x: _Axis, y: float) -> None:
        """Write the names at x = 0, 1 and so on, or as many of them as fit."""
        labels = [cut_middle(name, _LONGEST_LABEL) for name in names]
        stride = math.ceil(_LETTER_WIDTH * (max(map(len, labels), default=0) + 1) / (x(1) - x(0)))
        for number in range(0, len(labels), stride):
            self.write(labels[number], x(number), y)

    def _shape(self, tag: str, style: str, where: dict[str, float | str]) -> ElementTree.Element:
        texts = {key: at if isinstance(at, str) else f"{at:.1f}" for key, at in where.items()}
        return ElementTree.SubElement(self.root, tag, {"class": style} | texts)


def draw(plot: Plot, width: int = WIDE) -> str:
    """Return the plot's SVG, with all its text escaped."""
    if isinstance(plot, IntervalPlot):
        canvas = _draw_intervals(plot, width)
    else:
        canvas = _draw_lines(plot, width) if isinstance(plot, LinePlot) else _draw_bars(plot, width)
    return ElementTree.tostring(canvas.root, encoding="unicode")


def legend_of(plot: Plot) -> Sequence[str]:
    """Return the names of the series, unless the title names the only one."""
    if isinstance(plot, IntervalPlot):
        names = list(plot.legend)
    else:
        names = [name for name, _ in (plot.lines if isinstance(plot, LinePlot) else plot.series)]
    return names if len(names) > 1 or (isinstance(plot, LinePlot) and plot.x_names) else []


def _draw_intervals(plot: IntervalPlot, width: int) -> _Canvas:
    """A row's label is on its left, or in a narrow plot above it."""
    is_narrow = width == NARROW
    heights = ((32 if row.label else 14) if is_narrow else _ROW_HEIGHT for row in plot.rows)
    edges = list(itertools.accumulate(heights, initial=_TOP))
    canvas, bottom = _Canvas(plot.title, width, edges[-1] + 26), edges[-1]
    labels = [cut_middle(row.label, _LONGEST_LABEL) for row in plot.rows]
    left = _RIGHT if is_narrow else 24 + _LETTER_WIDTH * max(map(len, labels), default=0)
    references = [] if plot.reference is None else [plot.reference]
    ends = [end for row in plot.rows for end in (row.low, row.value, row.high)]
    x = _Axis.over(ends + references, left, canvas.right)
    for tick in x.ticks():
        canvas.add("line", "grid", x1=x(tick), x2=x(tick), y1=_TOP, y2=bottom)
        canvas.write(plot.style.format(tick), x(tick), bottom + 18)
    for value in references:
        canvas.add("line", "reference", x1=x(value), x2=x(value), y1=_TOP, y2=bottom)
    for row, label, edge in zip(plot.rows, labels, edges[1:], strict=True):
        y, colour = edge - (8 if is_narrow else _ROW_HEIGHT / 2), _colour(row.series)
        figures = map(plot.style.format, (row.value, row.low, row.high))
        tooltip = "{}: {} ({} to {})".format(row.label, *figures)
        if is_narrow and label:
            canvas.add("line", "grid", x1=0, x2=width, y1=y - 23, y2=y - 23)
            canvas.write(cut_middle(row.label, _LONGEST_LABEL + 10), 0, y - 9, "start label")
        elif label:
            canvas.write(label, left - 10, y + 4, "end label")
        canvas.add("line", f"span {colour}", tooltip, x1=x(row.low), x2=x(row.high), y1=y, y2=y)
        canvas.add("circle", colour, tooltip, cx=x(row.value), cy=y, r=4.5)
    return canvas


def _draw_lines(plot: LinePlot, width: int) -> _Canvas:
    canvas, bottom = _Canvas(plot.title, width, _HEIGHT), _HEIGHT - _BOTTOM
    points = [point for line in plot.lines for point in line.points]
    x = _Axis.over((x_value for x_value, _ in points), _LEFT, canvas.right, pad=0)
    values = plot.limits or [*(value for _, value in points), *plot.references]
    y = _Axis.over(values, bottom, _TOP, pad=0 if plot.limits else 0.05)
    canvas.value_axis(y, plot.style)
    if plot.x_names:
        x = _Axis(-0.5, len(plot.x_names) - 0.5, x.start, x.end)
        canvas.name_axis(plot.x_names, x, bottom + 18)
    else:
        for tick in x.ticks(1 if all(x_value == int(x_value) for x_value, _ in points) else 0):
            canvas.write(f"{tick:,.10g}", x(tick), bottom + 18)
    canvas.write(plot.x_label, (x.start + x.end) / 2, _HEIGHT - 6)
    for value in plot.references:
        canvas.add("line", "reference", x1=x.start, x2=x.end, y1=y(value), y2=y(value))
    for number, line in enumerate(plot.lines):
        path = " ".join(f"{x(x_value):.1f},{y(value):.1f}" for x_value, value in line.points)
        canvas.add("polyline", _colour(number), line.label, points=path)
        for x_value, value in line.points if plot.x_names or len(line.points) == 1 else ():
            canvas.add("circle", _colour(number), line.label, cx=x(x_value), cy=y(value), r=3)
    for mark in plot.marks:
        canvas.add("circle", f"mark {mark.tone}", mark.text, cx=x(mark.x), cy=y(mark.y), r=5)
    return canvas


def _draw_bars(plot: BarPlot, width: int) -> _Canvas:
    canvas, bottom = _Canvas(plot.title, width, _HEIGHT), _HEIGHT - _BOTTOM
    y = _Axis.over([0, *(value for _, values in plot.series for value in values)], bottom, _TOP, 0)
    canvas.value_axis(y, plot.style)
    x = _Axis(-0.5, max(len(plot.labels), 1) - 0.5, _LEFT, canvas.right)
    canvas.name_axis(plot.labels, x, bottom + 18)
    bar = min(0.8 * (x(1) - x(0)) / max(len(plot.series), 1), 64)
    for column, label in enumerate(plot.labels):
        for number, (name, values) in enumerate(plot.series):
            left = x(column) + bar * (number - len(plot.series) / 2)
            top, base = sorted((y(values[column]), y(0)))
            tooltip = f"{name}, {label}: {plot.style.format(values[column])}"
            canvas.add(
                "rect", _colour(number), tooltip, x=left, y=top, width=bar, height=base - top
            )
    canvas.write(plot.x_label, (x.start + x.end) / 2, _HEIGHT - 6)
    return canvas


def _colour(series: int) -> str:
    return f"s{series % COLOURS}"

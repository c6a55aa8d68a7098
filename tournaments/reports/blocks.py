"""The blocks that a report is made of. Every string is plain text, and never markup.

A report is a list of blocks. `page.Report` renders it as HTML, `text.to_markdown` as Markdown, and
the interface prints it. Only HTML shows the plots and opens boards.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from bots.analysis.game_review import Review
    from bots.analysis.grades import Grade
    from potion_ai.moves import Move
    from potion_ai.records import GameRecord

Tone = Literal["", "good", "bad", "muted"]


@dataclass(frozen=True)
class Heading:
    text: str
    anchor: str = ""  # the target for a cell's `link`


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Code:
    """Lines in a fixed font, such as a command."""

    text: str
    public: "Block | None" = None  # what a page shows instead, if the lines must not be published


@dataclass(frozen=True)
class Facts:
    """Headline figures, each a label and a value."""

    items: Sequence[tuple[str, str]]


class Variation(NamedTuple):
    """Moves that could be played in place of a move of a game.

    If a bare `end` needs a draw, it gets a random one, and the variation stops there.
    """

    label: str  # a few words for its button, such as "Better line"
    moves: Sequence["Move"]


@dataclass(frozen=True)
class Board:
    """A game, opened at one move. A page carries each game once, with what all its boards add.

    If a cell opens a move that has no review, grade or variation, the page's writer grades it.
    """

    record: "GameRecord"
    review: "Review | None" = None
    number: int = 0  # among the games of its file or folder, from 1; 0 if it does not matter
    player: str | None = None  # whose story to tell, if that player lost
    remarks: Mapping[int, str] = field(default_factory=dict)  # by move
    move: int = 0  # from 1; 0 is the start
    caption: str = ""  # why this move is shown
    variations: Sequence[Variation] = ()  # each starts from the position before `move`
    grade: "Grade | None" = None  # of `move`, for a game without a review

    def at(self, move: int, caption: str = "", *variations: Variation) -> "Board":
        return replace(self, move=move, caption=caption, variations=variations)


class Cell(NamedTuple):
    text: str
    tone: Tone = ""
    link: str = ""  # an anchor
    page: str = ""  # the relative path of another page
    board: Board | None = None  # in HTML, the cell opens it


@dataclass(frozen=True)
class Table:
    """The columns numbered in `left` are aligned left, and the others right."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    left: Sequence[int] = (0,)
    note: str = ""

    def cells(self) -> list[list[Cell]]:
        return [
            [Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in self.rows
        ]


class Span(NamedTuple):
    """A row of an interval plot. Rows of one `series` have one colour."""

    label: str
    value: float
    low: float
    high: float
    series: int = 0


@dataclass(frozen=True)
class IntervalPlot:
    """A dot and its interval for each row. In every plot, `style` formats the axis of values."""

    title: str
    rows: Sequence[Span]
    reference: float | None = None  # a dashed line, such as "no effect"
    style: str = "{:g}"
    legend: Sequence[str] = ()  # the names of the series


class Line(NamedTuple):
    label: str
    points: Sequence[tuple[float, float]]


class Mark(NamedTuple):
    """A highlighted point of a line plot. Its text shows on hover."""

    x: float
    y: float
    text: str
    tone: Tone = "bad"


@dataclass(frozen=True)
class LinePlot:
    title: str
    lines: Sequence[Line]
    x_label: str = ""
    style: str = "{:g}"
    limits: tuple[float, float] | None = (
        None  # the range of the y axis; by default it fits the data
    )
    references: Sequence[float] = ()
    marks: Sequence[Mark] = ()
    x_names: Sequence[str] = ()  # if given, x counts these from 0, and each point gets a dot


@dataclass(frozen=True)
class BarPlot:
    """Upright bars. Each series has a name, and a value for each label."""

    title: str
    labels: Sequence[str]
    series: Sequence[tuple[str, Sequence[float]]]
    x_label: str = ""
    style: str = "{:g}"


Plot = IntervalPlot | LinePlot | BarPlot
Block = Heading | Paragraph | Code | Facts | Table | Plot

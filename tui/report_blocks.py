"""Rendering a report's blocks for the terminal, in commands and on screens. Plots are left out."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from potion_ai.support.display_text import printable
from tournaments.reports.blocks import Block, Code, Facts, Heading, Paragraph, Table

_STYLES = {"": "", "good": "green", "bad": "red", "muted": "dim"}
_WHOLE_NAME = 10  # a name in the first column is not wrapped up to this length


def render_blocks(blocks: Iterable[Block]) -> Group:
    parts: list[RenderableType] = []
    for block in blocks:
        if parts and isinstance(block, Heading):
            parts.append(Text())
        parts += _render(block)
    return Group(*parts)


def _render(block: Block) -> Iterator[RenderableType]:
    match block:
        case Heading(text):
            yield Text(printable(text), "bold")
        case Paragraph(text, tone):
            yield Text(printable(text, lines=True), _STYLES[tone])
        case Code(text):
            yield Text(printable(text, lines=True))
        case Facts(items):
            yield from (Text(printable(f"{label}: {value}")) for label, value in items)
        case Table():
            yield _table(block)
            if block.note:
                yield Text(printable(block.note), "dim")


def _table(table: Table) -> RichTable:
    """Build a Rich table. When space is short, text columns wrap and numbers stay whole."""
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for number, column in enumerate(table.columns):
        if number in table.left:
            names = (len(row[0].text) for row in table.cells() if number == 0)
            least = min(max(names, default=1), _WHOLE_NAME)
            shown.add_column(Text(printable(column)), overflow="fold", min_width=least)
        else:
            shown.add_column(Text(printable(column)), justify="right", no_wrap=True)
    for row in table.cells():
        shown.add_row(*(Text(printable(cell.text), _STYLES[cell.tone]) for cell in row))
    return shown

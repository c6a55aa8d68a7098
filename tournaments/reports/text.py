"""Reports as Markdown and CSV, escaped so that no text becomes markup or a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from potion_ai.support.display_text import printable
from tournaments.reports.blocks import Block, Code, Facts, Heading, Paragraph, Table

_MARKDOWN = re.compile(
    r"""
    [\\`*_\[\]<>|&~$@\#!]          # markup anywhere
    | ^[-+=](?![\d.])              # a list or a rule, but not a number's sign
    | :(?=//|\w+:) | (?<=www)\.    # a bare link or an emoji
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
# A spreadsheet may split a field at a semicolon or a comma too, whatever the quotes around it.
_FORMULA = re.compile(r"(^|[;,])(?=[\s\"]*[-+=@＝＋－＠])")


def to_markdown(blocks: Iterable[Block]) -> str:
    """Render the blocks as Markdown, leaving out the plots."""
    parts = []
    for block in blocks:
        match block:
            case Heading(text):
                parts.append(f"## {_escape(text)}")
            case Paragraph(text):
                parts.append(_escape(text))
            case Code(text):
                lines = printable(text, lines=True).splitlines()
                parts.append("\n".join(f"    {line}" for line in lines))
            case Facts(items):
                parts.append("\n".join(f"- {_escape(key)}: {_escape(it)}" for key, it in items))
            case Table():
                parts += [_markdown_table(block), _escape(block.note)]
    return "\n\n".join(filter(None, parts)) + "\n"


def to_csv(rows: Iterable[Sequence[str | float | None]]) -> str:
    """Write rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [_FORMULA.sub(r"\1'", printable(cell)) if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    return out.getvalue()


def _markdown_table(table: Table) -> str:
    rules = [":--" if number in table.left else "--:" for number in range(len(table.columns))]
    rows = [[_escape(cell.text) for cell in row] for row in table.cells()]
    lines = [list(map(_escape, table.columns)), rules, *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _escape(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", printable(text).strip()))

"""Text that is safe to show."""

from textual.content import Content

from potion_ai.support.display_text import printable


def safe_content(text: object, style: str = "", *, lines: bool = False) -> Content:
    """Users' text for any widget, title or table cell: never markup, never an escape code."""
    return Content.styled(printable(text, lines=lines), style)

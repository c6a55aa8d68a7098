"""Text helpers for all screens, and the help card."""

from rich.cells import cell_len, set_cell_size
from textual.content import Content

from potion_ai.support.display_text import printable


def safe_content(text: object, style: str = "", *, lines: bool = False) -> Content:
    """Make a user's text safe for any widget or title: it is never read as markup or as escapes."""
    return Content.styled(printable(text, lines=lines), style)


def as_sentence(message: object) -> str:
    """An error message with a capital letter and a full stop."""
    text = str(message)
    return f"{text[0].upper()}{text[1:]}."


def shorten(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def shorten_name(name: str, width: int) -> str:
    """Shorten a name in the middle, because similar names often differ only at the end."""
    end = name[len(name) - width // 3 :]
    if cell_len(name) <= width or cell_len(end) >= width:
        return shorten(name, width)
    return shorten(name, width - cell_len(end)) + end

"""Text for people: users' own made harmless to show, and counts and lists in words."""

import re
from collections.abc import Iterable

# Control codes, lone surrogates, and the marks that reorder or break the text around them.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object, *, lines: bool = False) -> str:
    """`text` with a visible mark for each control character. With `lines`, line breaks stay.

    This does nothing about markup: give Rich a `Text` and Textual a `Content`, never a bare string.
    """
    plain = str(text).replace("\r\n", "\n").replace("\t", " ")
    return _UNSAFE.sub("\ufffd", plain if lines else plain.replace("\n", " "))


def counted(number: int, noun: str) -> str:
    """`1 game`, `1,000 games`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[str]) -> str:
    """`a, b and c`."""
    *most, last = list(words) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def cut_middle(label: str, longest: int) -> str:
    """The names of one sweep differ only at their ends."""
    half = longest // 2
    return label if len(label) <= longest else f"{label[: half - 1]}…{label[-half:]}"

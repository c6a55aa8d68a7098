"""Preparing text for display: making users' text safe to print, and wording counts and lists."""

import re
from collections.abc import Iterable

# Control codes, lone surrogates, and characters that change text direction or break lines.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object, *, lines: bool = False) -> str:
    """Replace each control character with a visible mark. With `lines`, keep line breaks.

    This does not escape markup: give Rich a `Text` and Textual a `Content`, never a bare string.
    """
    spaced = str(text).replace("\r\n", "\n").replace("\t", " ")
    return _UNSAFE.sub("\ufffd", spaced if lines else spaced.replace("\n", " "))


def counted(number: int, noun: str) -> str:
    """`1 game`, `1,000 games`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[str]) -> str:
    """`a, b and c`."""
    *most, last = list(words) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def cut_middle(label: str, longest: int) -> str:
    """Shorten a label in the middle, because the names in a sweep differ only at their ends."""
    half = longest // 2
    return label if len(label) <= longest else f"{label[: half - 1]}…{label[-half:]}"

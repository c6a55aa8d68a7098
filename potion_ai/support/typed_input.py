"""Normalizing text that people type or paste, before it is parsed as notation or settings.

Names and comments are never normalized: they stay exactly as written.
"""

import re
import unicodedata

_LOOKALIKES = {
    '"': "“”„‟«»″",
    "'": "‘’‚‛′",
    ",": "،",
    ".": "٫",
    ";": "؛",
    "?": "؟",
    "-": "−",
    "/": "⁄∕",
}


class _AsciiTable(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        kind = unicodedata.category(char)
        if kind == "Nd":
            char = str(unicodedata.digit(char))
        elif kind in ("Zs", "Pd", "Cf"):  # spaces, dashes, and invisible characters
            char = {"Zs": " ", "Pd": "-", "Cf": ""}[kind]
        elif unicodedata.decomposition(char).startswith("<wide>") or char in "‼⁇⁈⁉":
            char = unicodedata.normalize("NFKC", char)
        return char


_ASCII_TABLE = _AsciiTable(
    {ord(char): usual for usual, chars in _LOOKALIKES.items() for char in chars}
)


def normalize_input(text: str) -> str:
    """Replace digits of any script, and typographic quotes, dashes and spaces, with ASCII."""
    return text if text.isascii() else text.translate(_ASCII_TABLE)


def int_or_text(word: str) -> int | str:
    """The whole number that `word` spells, or else `word` itself."""
    return int(word) if re.fullmatch(r"\s*[-+]?\d{1,9}\s*", word) else word

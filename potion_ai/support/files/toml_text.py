"""TOML as people write it: with a word processor's quotes, other digits, or no quotes at all."""

import contextlib
import re
import tomllib
from typing import Any

from potion_ai.support.typed_input import normalize_input

_PIECE = re.compile(
    r"""(?P<kept>\#[^\n]*|'{3}[\s\S]*?'{3}|"{3}[\s\S]*?"{3}|'[^'\n]*')
    |(?P<string>"(?:[^"\\\n]|\\.)*+")
    |[“”„«](?P<curly>[^“”„«»"\n]*+)[“”»"]
    |[‘’](?P<single>[^‘’\n]*+)’
    |(?P<sign>[^\0-\x7f])""",
    re.VERBOSE,
)
_BARE = re.compile(
    r"""^([ \t]*+[\w-]++[ \t]*+=[ \t]*+)([^\s"'\[{\#][^\n\#"'\[\]{}]{0,999}+)""", re.M
)
_SURE_ESCAPE = re.compile(r"""\\(?:["\\]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})""")
_NAME = re.compile(r"name\s*=\s*\Z", re.IGNORECASE)


def parse_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError`. What is valid TOML is read as that, unless a path hides an escape."""
    if "\\" in text:
        _refuse_escapes(text)
    with contextlib.suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    return tomllib.loads(_BARE.sub(_quoted, _PIECE.sub(_mended, text)))


def _refuse_escapes(text: str) -> None:
    for piece in _PIECE.finditer(text):
        start = piece.start()
        if "\\" in _SURE_ESCAPE.sub("", piece["string"] or "") and not _NAME.search(
            text[max(0, start - 20) : start]
        ):
            line = text.count("\n", 0, start) + 1
            raise ValueError(
                f"line {line}: between double quotes a backslash starts an escape, such as \\n for "
                "a new line; write a path with / or between 'single quotes'"
            )


def _mended(piece: re.Match[str]) -> str:
    if piece.lastgroup in ("curly", "single"):
        return _string(piece[piece.lastgroup])
    return normalize_input(piece[0]) if piece.lastgroup == "sign" else piece[0]


def _quoted(pair: re.Match[str]) -> str:
    """A value that is nothing in TOML, such as 07:00, 8h or 0/1, is meant as text."""
    value = pair[2].rstrip()
    with contextlib.suppress(tomllib.TOMLDecodeError):
        tomllib.loads(f"key = {value.removesuffix(',')}")
        return pair[0]
    return pair[1] + (value.lower() if value.lower() in ("true", "false") else _string(value))


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'

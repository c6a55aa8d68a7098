"""A forgiving TOML parser. It accepts curly quotes, non-ASCII digits and unquoted text."""

import contextlib
import re
import tomllib
from typing import Any

from potion_ai.support.typed_input import normalize_input

_TOKEN = re.compile(
    r"""(?P<kept>\#[^\n]*|'{3}[\s\S]*?'{3}|"{3}[\s\S]*?"{3}|'[^'\n]*')
    |(?P<string>"(?:[^"\\\n]|\\.)*+")
    |[“”„«](?P<curly>[^“”„«»"\n]*+)[“”»"]
    |[‘’](?P<single>[^‘’\n]*+)’
    |(?P<non_ascii>[^\0-\x7f])""",
    re.VERBOSE,
)
_BARE_VALUE = re.compile(
    r"""^([ \t]*+[\w-]++[ \t]*+=[ \t]*+)([^\s"'\[{\#][^\n\#"'\[\]{}]{0,999}+)""", re.M
)
_INTENDED_ESCAPE = re.compile(r"""\\(?:["\\]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})""")
_NAME = re.compile(r"name\s*=\s*\Z", re.IGNORECASE)


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, repairing it only if it is invalid. Raises `ValueError`."""
    if "\\" in text:
        _refuse_backslash_paths(text)
    with contextlib.suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    return tomllib.loads(_BARE_VALUE.sub(_quote_bare_value, _TOKEN.sub(_to_ascii, text)))


def _refuse_backslash_paths(text: str) -> None:
    """Refuse a double-quoted Windows path, whose backslashes TOML would read as escapes."""
    for token in _TOKEN.finditer(text):
        start = token.start()
        if "\\" in _INTENDED_ESCAPE.sub("", token["string"] or "") and not _NAME.search(
            text[max(0, start - 20) : start]
        ):
            line = text.count("\n", 0, start) + 1
            raise ValueError(
                f"line {line}: between double quotes a backslash starts an escape, such as \\n for "
                "a new line; write a path with / or between 'single quotes'"
            )


def _to_ascii(token: re.Match[str]) -> str:
    if token.lastgroup in ("curly", "single"):
        return _toml_string(token[token.lastgroup])
    return normalize_input(token[0]) if token.lastgroup == "non_ascii" else token[0]


def _quote_bare_value(pair: re.Match[str]) -> str:
    """Put quotes around a value that is not valid TOML, such as 07:00, 8h or 0/1."""
    value = pair[2].rstrip()
    with contextlib.suppress(tomllib.TOMLDecodeError):
        tomllib.loads(f"key = {value.removesuffix(',')}")
        return pair[0]
    return pair[1] + (value.lower() if value.lower() in ("true", "false") else _toml_string(value))


def _toml_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'

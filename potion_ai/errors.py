"""The errors that bad input raises, and helpers for writing their messages."""

import contextlib
import difflib
from collections.abc import Iterable, Iterator


class InputError(ValueError):
    """Something that a person or a program supplied cannot be used; the message says why."""


class RulesError(InputError):
    """A house rule or a deck is impossible."""


class NotationError(InputError):
    """A position or a move cannot be read, or has impossible counts of marbles or cards."""


class IllegalMoveError(InputError):
    """A move can be read, but not played in this position."""


@contextlib.contextmanager
def errors_at(where: object) -> Iterator[None]:
    """Put `where`, such as a file or a line, before the message of any `InputError` raised."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{where}: {error}") from None


def quote(value: object, limit: int = 60) -> str:
    """Show a user's value in a message: quoted, short, and free of control characters."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = str(value)
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text[:limit])
    shown += "…" if len(text) > limit else ""
    return shown if isinstance(value, int | float) else f'"{shown}"'


def unknown(kind: str, word: str, known: Iterable[str]) -> str:
    """Say that `word` is not a known `kind`, and what would work."""
    choices = list(known)
    close = difflib.get_close_matches(word[:60].lower(), choices, n=1)
    hint = f'did you mean "{close[0]}"?' if close else f"known: {', '.join(choices) or 'none'}"
    return f"unknown {kind} {quote(word)} ({hint})"

"""Keys that were meant as others: under Caps Lock, or on a Persian keyboard."""

from collections.abc import Container

from textual import events
from textual.keys import _character_to_key

from potion_ai.support.typed_input import normalize_input

# By their places on the standard Persian layout, with the Arabic forms of two letters.
_LATIN = dict(zip("ضصثقفغعهخحشسیبلاتنمظطزرذدپيجچو", "qwertyuiopasdfghjklzxcvbnmd[],", strict=True))


def as_meant(event: events.Key, bound: Container[str]) -> events.Key:
    """For a key that nothing is bound to as it came."""
    typed = event.character or ""
    meant = _LATIN.get(typed) or normalize_input(typed).lower()
    if event.key in bound or not event.is_printable or len(meant) != 1 or meant == typed:
        return event
    return events.Key(_character_to_key(meant), meant)

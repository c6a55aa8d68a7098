"""Parsing and formatting durations, times of day and clocks: `8h`, `07:00`, `10+0.1`."""

import datetime
import math
import re
from typing import NamedTuple

from potion_ai.errors import InputError, quote
from potion_ai.support.typed_input import normalize_input

MAX_SECONDS = 366 * 86400

_UNITS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_NUMBER = r"(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})"
_SPAN = re.compile(_NUMBER + r"(d(?:ays?)?|h(?:ours?|rs?)?|m(?:inutes?|ins?)?|s(?:econds?|ecs?)?)")
_CLOCK = re.compile(rf"{_NUMBER}s?(?:\+{_NUMBER}s?)?")
_TIME_OF_DAY = re.compile(r"(\d{1,2})(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?)?(am|pm)?")


class Clock(NamedTuple):
    """Each seat's seconds for a whole game, and the seconds that it gains with every move."""

    seconds: float
    increment: float = 0.0

    def __str__(self) -> str:
        return f"{self.seconds:g}+{self.increment:g}"


def parse_clock(text: str | float) -> Clock:
    found = _CLOCK.fullmatch(_normalized(text))
    if not found:
        raise InputError(f"a clock is SECONDS or SECONDS+INCREMENT, as 10+0.1, not {quote(text)}")
    if not float(found[1]):
        raise InputError(
            f"the clock {quote(text)} leaves no time for the first move, since the increment comes "
            "after each move. Start above 0 seconds, or use --move-timeout for a time per move"
        )
    return Clock(float(found[1]), float(found[2] or 0))


def parse_duration(text: str | float) -> float:
    """Convert `8h`, `1h30m` or `45s` to seconds. A bare number is seconds."""
    word = _normalized(text)
    word += "s" if re.fullmatch(_NUMBER, word) else ""
    seconds = sum(float(number) * _UNITS[unit[0]] for number, unit in _SPAN.findall(word))
    if _SPAN.sub("", word) or not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"a duration is like 8h, 1h30m or 45s, up to a year, not {quote(text)}")
    return seconds


def parse_time_of_day(text: str | datetime.time) -> datetime.time:
    found = _TIME_OF_DAY.fullmatch(_normalized(text))
    if found and (found[2] or found[4]):
        hour, minute, second = (int(part or 0) for part in found.groups()[:3])
        if hour in (range(1, 13) if found[4] else range(24)) and max(minute, second) < 60:
            hour = hour % 12 + 12 * (found[4] == "pm") if found[4] else hour
            return datetime.time(hour, minute, second)
    raise InputError(f"a time of day is like 07:00 or 23:30, not {quote(text)}")


def next_time(time: datetime.time, now: float) -> float:
    """Return the timestamp at which the local clock next shows `time`."""
    today = datetime.datetime.combine(datetime.date.fromtimestamp(now), time)
    return (today if today.timestamp() > now else today + datetime.timedelta(days=1)).timestamp()


def format_duration(seconds: float) -> str:
    """Format a duration in its two largest units: `7h 05m`, `12s`."""
    left = math.ceil(seconds)
    parts: list[str] = []
    for unit, size in _UNITS.items():
        count, left = divmod(left, size)
        if parts or count or unit == "s":
            parts.append(f"{count:02}{unit}" if parts else f"{count:,}{unit}")
    return " ".join(parts[:2])


def _normalized(value: object) -> str:
    """Return the value as lower-case text without spaces. `quote` limits its length."""
    text = quote(normalize_input(value) if isinstance(value, str) else value, 100).strip('"')
    return "".join(text.lower().split())

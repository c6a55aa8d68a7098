"""Opening suites: files of positions that a tournament's deals start from."""

import os
import re
from collections.abc import Iterable

from potion_ai import Position, Rules
from potion_ai.errors import InputError, errors_at
from potion_ai.internal import layout_of
from potion_ai.notation.positions import write_layout
from potion_ai.rules.cards import WHITE
from potion_ai.rules.seat_bonuses import by_seat
from potion_ai.support.display_text import printable
from potion_ai.support.files.folders import find_file
from potion_ai.support.files.user_files import read_text

MAX_OPENINGS = 10_000
MAX_BYTES = 4 << 20
_VERSION = 1
_ANY_HEADER = re.compile(r"# potion openings (\d{1,9})", re.IGNORECASE)


def load_openings(name: str | os.PathLike[str], rules: Rules) -> tuple[Position, ...]:
    """Read a suite file, or a built-in suite by name. Each line is a position or a `#` comment."""
    path = find_file(name, "openings")
    lines = read_text(path, MAX_BYTES).split("\n")
    first = next(filter(None, map(str.strip, lines)), "")
    if (header := _ANY_HEADER.fullmatch(first)) and header[1] != str(_VERSION):
        raise InputError(f"{path}: a suite of version {header[1]} needs a newer Potion AI")
    texts = {n: text for n, line in enumerate(lines, 1) if (text := line.partition("#")[0].strip())}
    if not 1 <= len(texts) <= MAX_OPENINGS:
        raise InputError(f"{path}: a suite has 1 to {MAX_OPENINGS:,} positions, not {len(texts):,}")
    return tuple(_opening(text, rules, f"{path}, line {n}") for n, text in texts.items())


def format_openings(positions: Iterable[Position], about: str) -> str:
    """Return the text of a suite file, with `about` as its first comment."""
    comments = (f"# {line}" for line in printable(about, lines=True).splitlines())
    return "\n".join([f"# potion openings {_VERSION}", *comments, *map(str, positions), ""])


def _opening(text: str, rules: Rules, where: str) -> Position:
    with errors_at(where):
        position = Position.parse(text, rules)
    if position.rules.players != rules.players:
        raise InputError(
            f"{where}: this position is for {position.rules.players} players, not {rules.players} "
            f"(set the house rule players={position.rules.players}, or use another suite)"
        )
    if position.is_over:
        raise InputError(f"{where}: this game is already over")
    return _with_starting_whites(position)


def _with_starting_whites(position: Position) -> Position:
    """Give the seats these rules' starting whites, if the position is a fresh deal."""
    layout = layout_of(position)
    whites = by_seat(position.rules.starting_whites, position.rules.players)
    if not any(whites) or any(seat.cauldron or seat.brewed for seat in layout.seats):
        return position
    given = zip(layout.seats, whites, strict=True)
    seats = tuple(seat._replace(cauldron=WHITE * count) for seat, count in given)
    return Position.parse(write_layout(layout._replace(seats=seats)), position.rules)

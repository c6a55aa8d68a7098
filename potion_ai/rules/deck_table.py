"""A deck as a spreadsheet saves it: a row for each card, under a header."""

import csv
import difflib
import io
import re
from collections.abc import Iterator
from pathlib import Path

from potion_ai.engine.constants import MAX_CARDS
from potion_ai.errors import RulesError, quote, unknown
from potion_ai.rules.cards import COLOURS, Card, Deck
from potion_ai.support.files.user_files import normalize_key, read_text
from potion_ai.support.typed_input import normalize_input

SUFFIXES = (".csv", ".tsv")

_COLUMNS = ("name", *COLOURS, "points", "stars")
_OTHER_WORDS = {colour[0]: colour for colour in COLOURS} | {
    "card": "name",
    "card_name": "name",
    "point": "points",
    "star": "stars",
}
_NUMBERING = ("#", "no", "no.", "number", "id")
_WHOLE = re.compile(r"\+?(-?[0-9]{1,9})(?:[.,]0{1,2})?")
_MOST_TITLE_ROWS = 50

Row = tuple[int, list[str]]  # after the number of its line


def read_deck_table(path: Path) -> Deck:
    try:
        (line, header), rows = _from_header(read_text(path))
        places, cards = _places(header, line), list[Card]()
        for line, cells in rows:
            if any(cell.strip() for cell in cells):
                cards.append(_card(cells, places, header, line))
            if len(cards) > MAX_CARDS:
                raise RulesError(f"line {line}: a deck has at most {MAX_CARDS} cards")
        if not cards:
            raise RulesError("there is no card under the header")
    except (RulesError, csv.Error) as error:
        raise RulesError(f"{path}: {error}") from None
    return tuple(cards)


def _from_header(text: str) -> tuple[Row, Iterator[Row]]:
    """The separator is the one under which some row names the points and a colour."""
    for separator in ",;\t|،؛":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, cells) for cells in reader)
        for _, (line, cells) in zip(range(_MOST_TITLE_ROWS), rows, strict=False):
            keys = set(map(_key, cells))
            if "points" in keys and keys.intersection(COLOURS):
                return (line, cells), rows
    raise RulesError(f"no row is a header; it should name the columns {', '.join(_COLUMNS)}")


def _key(cell: str) -> str:
    key = normalize_key(cell).removeprefix("needs_").removeprefix("needs.")
    return _OTHER_WORDS.get(key, key)


def _places(header: list[str], line: int) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, key in enumerate(map(_key, header)):
        if key in _COLUMNS and places.setdefault(key, place) != place:
            raise RulesError(f"line {line}: the column {quote(key)} is there twice")
        if key not in _COLUMNS and difflib.get_close_matches(key[:60], _COLUMNS, cutoff=0.75):
            raise RulesError(f"line {line}: {unknown('column', header[place], _COLUMNS)}")
    return places


def _card(cells: list[str], places: dict[str, int], header: list[str], line: int) -> Card:
    for place, cell in enumerate(cells):
        title = header[place] if place < len(header) else ""
        # A column of remarks is skipped. One of numbers may be a colour under another name.
        is_known = place in places.values() or _key(title) in _NUMBERING
        if not is_known and _WHOLE.fullmatch(normalize_input(cell).strip()):
            what = unknown("column", title, _COLUMNS) if title else "a column without a title"
            raise RulesError(f"line {line}: {quote(cell)} stands in {what}")
    given = {key: cells[place].strip() for key, place in places.items() if place < len(cells)}
    try:
        if not given.get("points"):
            raise RulesError("its points are missing")
        *needs, points, stars = (_count(key, given.get(key, "")) for key in _COLUMNS[1:])
        return Card(tuple(needs), points, stars, given.get("name", ""))
    except RulesError as error:
        raise RulesError(f"line {line}: {error}") from None


def _count(key: str, cell: str) -> int:
    if (word := normalize_input(cell).strip()) in ("", "-"):
        return 0
    if not (found := _WHOLE.fullmatch(word)):
        raise RulesError(f"{key} must be a whole number, not {quote(cell)}")
    return int(found[1])

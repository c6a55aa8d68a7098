"""Loading a deck: the standard one, a ready one by name, a TOML file or a spreadsheet."""

import csv
import difflib
import functools
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from potion_ai.engine.constants import MAX_CARDS
from potion_ai.errors import InputError, RulesError, errors_at, quote, unknown
from potion_ai.rules.cards import COLOURS, Card, Deck
from potion_ai.support.files.folders import find_file, seeds_folder
from potion_ai.support.files.user_files import normalize_key, read_text, read_toml
from potion_ai.support.typed_input import normalize_input

_SPREADSHEET_SUFFIXES = (".csv", ".tsv")

_COLUMNS = ("name", *COLOURS, "points", "stars")
_COLUMN_ALIASES = {colour[0]: colour for colour in COLOURS} | {
    "card": "name",
    "card_name": "name",
    "point": "points",
    "star": "stars",
}
_NUMBERING = ("#", "no", "no.", "number", "id")
_WHOLE_NUMBER = re.compile(r"\+?(-?[0-9]{1,9})(?:[.,]0{1,2})?")
_MAX_ROWS_BEFORE_HEADER = 50

_NumberedRow = tuple[int, list[str]]  # a line number and the cells of that line


@functools.cache
def standard_deck() -> Deck:
    """The 30 standard cards. Read without pydantic, which would slow every start."""
    return tuple(
        Card(**card | {"needs": [card["needs"].get(colour, 0) for colour in COLOURS]})
        for card in read_toml(seeds_folder() / "decks" / "standard.toml")["cards"]
    )


def is_deck_file(path: Path) -> bool:
    """Whether a file holds a deck rather than house rules."""
    return path.suffix.lower() in _SPREADSHEET_SUFFIXES or "cards" in read_toml(path)


def load_deck(name: str | os.PathLike[str]) -> Deck:
    """Read a deck file, or a ready deck by its name."""
    if str(name).lower() == "standard":
        return standard_deck()
    try:
        if (path := find_file(name, "decks")).suffix.lower() in _SPREADSHEET_SUFFIXES:
            return read_deck_table(path)
        from potion_ai.rules.deck_file import read_deck  # loads pydantic

        return read_deck(path)
    except InputError as error:
        raise RulesError(str(error)) from None


def read_deck_table(path: Path) -> Deck:
    """Read a deck that a spreadsheet saved: a header, then a row for each card."""
    try:
        (line, header), rows = _find_header(read_text(path))
        columns, cards = _column_indexes(header, line), list[Card]()
        for line, cells in rows:
            if any(cell.strip() for cell in cells):
                cards.append(_card(cells, columns, header, line))
            if len(cards) > MAX_CARDS:
                raise RulesError(f"line {line}: a deck has at most {MAX_CARDS} cards")
        if not cards:
            raise RulesError("there is no card under the header")
    except (RulesError, csv.Error) as error:
        raise RulesError(f"{path}: {error}") from None
    return tuple(cards)


def _find_header(text: str) -> tuple[_NumberedRow, Iterator[_NumberedRow]]:
    """Return the header and the rows after it.

    The separator is the first one with which some row names the points and a colour.
    """
    for separator in ",;\t|،؛":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, cells) for cells in reader)
        for _, (line, cells) in zip(range(_MAX_ROWS_BEFORE_HEADER), rows, strict=False):
            keys = set(map(_column_name, cells))
            if "points" in keys and keys.intersection(COLOURS):
                return (line, cells), rows
    raise RulesError(f"no row is a header; it should name the columns {', '.join(_COLUMNS)}")


def _column_name(cell: str) -> str:
    key = normalize_key(cell).removeprefix("needs_").removeprefix("needs.")
    return _COLUMN_ALIASES.get(key, key)


def _column_indexes(header: list[str], line: int) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, key in enumerate(map(_column_name, header)):
        if key in _COLUMNS and columns.setdefault(key, index) != index:
            raise RulesError(f"line {line}: the column {quote(key)} is there twice")
        if key not in _COLUMNS and difflib.get_close_matches(key[:60], _COLUMNS, cutoff=0.75):
            raise RulesError(f"line {line}: {unknown('column', header[index], _COLUMNS)}")
    return columns


def _card(cells: list[str], columns: dict[str, int], header: list[str], line: int) -> Card:
    for index, cell in enumerate(cells):
        title = header[index] if index < len(header) else ""
        # Skip unknown columns of text. Refuse one with numbers: it may be a misnamed colour.
        is_known = index in columns.values() or _column_name(title) in _NUMBERING
        if not is_known and _WHOLE_NUMBER.fullmatch(normalize_input(cell).strip()):
            what = unknown("column", title, _COLUMNS) if title else "a column without a title"
            raise RulesError(f"line {line}: {quote(cell)} stands in {what}")
    given = {key: cells[index].strip() for key, index in columns.items() if index < len(cells)}
    with errors_at(f"line {line}"):
        if not given.get("points"):
            raise RulesError("its points are missing")
        *needs, points, stars = (_count(key, given.get(key, "")) for key in _COLUMNS[1:])
        return Card(tuple(needs), points, stars, given.get("name", ""))


def _count(key: str, cell: str) -> int:
    if (word := normalize_input(cell).strip()) in ("", "-"):
        return 0
    if not (found := _WHOLE_NUMBER.fullmatch(word)):
        raise RulesError(f"{key} must be a whole number, not {quote(cell)}")
    return int(found[1])

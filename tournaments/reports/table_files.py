"""Telling an exported table from a user's own file, and from one with notes added."""

import contextlib
import csv
import json
from collections.abc import Iterable
from pathlib import Path

from potion_ai.support import extras
from potion_ai.support.files.outputs import foreign
from tournaments.reports.tables import _COLUMNS, Columns

_FEWEST_COLUMNS = 10  # that any release has written


def table_objection(path: Path) -> str:
    """A table has no room for a checksum, so it is known by its columns and its numbers."""
    is_table = {".csv": _is_csv, ".jsonl": _is_jsonl}.get(path.suffix.lower(), _is_parquet)
    with contextlib.suppress(ValueError, TypeError, RecursionError, csv.Error):
        if is_table(path):
            return ""
    return foreign("table")


def _columns_of(header: Iterable[str]) -> Columns:
    """The types of these columns. Raises `ValueError` unless one of our tables has them all."""
    names = list(header)
    for columns in _COLUMNS.values():
        if len(names) >= _FEWEST_COLUMNS and columns.keys() >= set(names):
            return {name: columns[name] for name in names}
    raise ValueError("other columns")


def _is_csv(path: Path) -> bool:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file)
        kinds = _columns_of(next(rows, [])).values()
        for row in rows:
            for kind, cell in zip(kinds, row, strict=True):
                if cell and kind is not str:
                    float(cell.removeprefix("'"))
    return True


def _is_jsonl(path: Path) -> bool:
    with path.open(encoding="utf-8") as file:
        rows = map(json.loads, file)
        columns = _columns_of(next(rows))
        return all(list(row) == list(columns) for row in rows)


def _is_parquet(path: Path) -> bool:
    extras.require("pyarrow", "parquet", "writing Parquet")
    from pyarrow import parquet

    return bool(_columns_of(parquet.read_schema(path).names))

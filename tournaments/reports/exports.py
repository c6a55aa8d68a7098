"""Exporting all games or all moves as CSV, JSON Lines or Parquet, and recognising such files.

PyArrow is an extra, so it is imported only when needed.
"""

import contextlib
import csv
import dataclasses
import hashlib
import itertools
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from potion_ai.errors import InputError, unknown
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.public import public_names
from potion_ai.records.record import share_of
from potion_ai.records.rows import MAX_SEATS
from potion_ai.support import extras
from potion_ai.support.cache import Cache
from potion_ai.support.files.outputs import EDITED, foreign
from potion_ai.support.progress import Progress, waiting_for
from tournaments.reports.text import to_csv

Columns = dict[str, type]
Cells = list[Any]

FORMATS = ("csv", "jsonl", "parquet")
_CHECKSUMS = Cache("tables", max_entries=256)
_FEWEST_COLUMNS = 10  # every release's exports have at least this many
_BATCH = 10_000  # rows
# An id is text: as a number it would need 64 bits, which spreadsheets and JavaScript lack.
_COLUMNS: dict[str, Columns] = {
    "games": {"game": int, "id": str, "deal": int, "players": int, "ending": str, "moves": int}
    | {
        f"{name}_{seat + 1}": kind
        for seat in range(MAX_SEATS)
        for name, kind in (("player", str), ("score", int), ("share", float), ("seconds", float))
    }
    | {"start": str, "run": str, "deal_id": str, "reason": str}
    | {f"version_{seat + 1}": str for seat in range(MAX_SEATS)}
    | {f"latest_{seat + 1}": int for seat in range(MAX_SEATS)},
    "moves": {"game": int, "id": str, "number": int, "seat": int, "player": str}
    | {"position": str, "move": str, "seconds": float, "value": float, "share": float}
    | {"run": str, "version": str},
}


def check_table(table: str, suffix: str) -> None:
    if table not in _COLUMNS:
        raise InputError(unknown("table", table, _COLUMNS))
    if suffix not in FORMATS:
        raise InputError(f"a table's file ends in .{', .'.join(FORMATS)}, not in .{suffix}")
    if suffix == "parquet":
        extras.require("pyarrow", "parquet", "writing Parquet")


def write_table(
    index: GameIndex, table: str, suffix: str, file: BinaryIO, on_damage: Callable[[str], object]
) -> None:
    check_table(table, suffix)
    with waiting_for("Writing the table") as progress:
        _write_rows(_rows(index, table, on_damage, progress), _COLUMNS[table], suffix, file)


def _write_rows(rows: Iterator[Cells], columns: Columns, suffix: str, file: BinaryIO) -> None:
    batches = iter(lambda: list(itertools.islice(rows, _BATCH)), [])
    if suffix == "parquet":
        _write_parquet(columns, batches, file)
    elif suffix == "csv":
        for batch in itertools.chain([[list(columns)]], batches):
            file.write(to_csv(batch).encode())
    else:
        for batch in batches:
            lines = (json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in batch)
            file.write("".join(lines).encode())


def _rows(
    index: GameIndex, table: str, on_damage: Callable[[str], object], progress: Progress
) -> Iterator[Cells]:
    faults: list[str] = []
    bots = public_names(player.bot for player in index.players)
    bot_of = {player.name: bots[player.bot] for player in index.players}
    for read, record in enumerate(index.games(on_damage=faults.append)):
        progress(row := read + len(faults), len(index))
        record = dataclasses.replace(record, players=[bot_of[name] for name in record.ladder_names])
        try:
            if table == "games":
                rows = [_game_cells(record, index, index.rows[row])]
            else:
                rows = _move_rows(record)
        except InputError as error:
            on_damage(str(error))
        else:
            yield from ([row + 1, record.id, *cells] for cells in rows)
    for fault in faults:
        on_damage(fault)


def _game_cells(record: GameRecord, index: GameIndex, row: Any) -> Cells:
    cells: Cells = [int(row["deal"]) if row["deal"] >= 0 else None, len(record.players)]
    cells += [record.ending, len(record.moves)]
    for seat, name in enumerate(record.players):
        seconds = round(float(row["seconds"][seat]), 6)
        cells += [name, record.scores[seat], share_of(record.winners, seat), seconds]
    empty_seats = [None] * (MAX_SEATS - len(record.players))
    reason = record.forfeit.reason if record.forfeit else None
    cells += [*empty_seats * 4, str(record.start), record.run, record.deal_id, reason]
    cells += [*(version or None for version in record.versions), *empty_seats]
    return cells + [int(index.players[n].is_latest) if n >= 0 else None for n in row["players"]]


def _move_rows(record: GameRecord) -> list[Cells]:
    steps = zip(record.positions(), record.moves, record.times, record.thoughts, strict=False)
    return [
        [
            *(number, at.mover + 1, record.players[at.mover], str(at), str(move), seconds),
            *(thought and thought.value, share_of(record.winners, at.mover)),
            *(record.run, record.versions[at.mover] or None),
        ]
        for number, (at, move, seconds, thought) in enumerate(steps, 1)
    ]


def _write_parquet(columns: Columns, batches: Iterable[list[Cells]], file: BinaryIO) -> None:
    import pyarrow
    from pyarrow import parquet

    types = {int: pyarrow.int64(), float: pyarrow.float64(), str: pyarrow.string()}
    schema = pyarrow.schema([(name, types[kind]) for name, kind in columns.items()])
    with parquet.ParquetWriter(file, schema) as writer:
        for batch in batches:
            writer.write_table(
                pyarrow.table(list(map(list, zip(*batch, strict=True))), schema=schema)
            )


def _checksum(path: Path) -> bytes:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            digest.update(line.replace(b"\r\n", b"\n"))  # Git may change line ends
    return digest.digest()


def remember_table(path: Path) -> None:
    """Store the checksum of a table that has just been written, to notice later edits."""
    if path.is_file():
        _CHECKSUMS.store((str(path.resolve()),), _checksum(path))


def table_objection(path: Path) -> str:
    """Return why the file must not be replaced, or an empty string if it is an unedited export.

    A table has no room for a checksum, so the cache keeps it. If the cache has none, an export is
    recognised by its columns and their types.
    """
    if (checksum := _CHECKSUMS.load((str(path.resolve()),))) is not None:
        return "" if checksum == _checksum(path) else EDITED
    is_table = {".csv": _is_csv, ".jsonl": _is_jsonl}.get(path.suffix.lower(), _is_parquet)
    with contextlib.suppress(ValueError, TypeError, RecursionError, csv.Error):
        if is_table(path):
            return ""
    return foreign("table")


def _columns_of(header: Iterable[str]) -> Columns:
    """Return the types of these columns, or raise `ValueError` if no export has them all."""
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

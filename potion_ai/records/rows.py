"""One fixed-size row per game: all that lists and standings need, without decoding a move."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from potion_ai.records.codec import GameFields
from potion_ai.records.entrants import UNMARKED
from potion_ai.records.record import ENDINGS

MAX_SEATS = 4

ROW = np.dtype(
    [
        ("id", "<u8"),
        ("deal", "<i4"),  # -1 outside a tournament, like the slot
        ("slot", "<i4"),
        ("start", "<u4"),  # a checksum of the first position
        ("seed", "<u4"),  # the run's seed mark under a suite of openings; otherwise 0
        ("seats", "u1"),
        ("players", "<i4", MAX_SEATS),  # places in the index's players; -1 for an empty seat
        ("scores", "<i2", MAX_SEATS),
        ("winners", "u1"),  # bit 0 is seat 0
        ("ending", "u1"),  # a place in ENDINGS
        ("forfeit", "i1"),  # the seat that forfeited or resigned, or -1
        ("moves", "<u4"),
        ("seconds", "<f4", MAX_SEATS),
        ("has_notes", "?"),
        ("rules_key", "<u4"),
        ("file", "<u4"),
        ("offset", "<u8"),
    ]
)

Rows = NDArray[np.void]
SeatNames = dict[tuple[str, int], int]  # numbers from 0, by a player's name and mark

_MARKS = GameFields._fields.index("marks")

_SCALARS = {
    "id": "id",
    "deal": "deal",
    "slot": "slot",
    "winners": "winners",
    "ending": "ending",
    "forfeit": "forfeit_seat",
    "moves": "move_count",
    "rules_key": "rules_key",
}


def rows_of(games: Sequence[Sequence[Any]], offsets: Sequence[int], names: SeatNames) -> Rows:
    """The rows of unpacked games, made column by column. New players are added to `names`.

    Raises what NumPy raises if any game has the wrong shape.
    """
    known = itertools.islice(zip(*games, strict=False), _MARKS)
    columns = dict(zip(GameFields._fields[:_MARKS], known, strict=True))
    rows = np.zeros(len(games), ROW)
    rows["offset"] = offsets
    for name, field in _SCALARS.items():
        rows[name] = np.fromiter(columns[field], ROW[name], len(games))
    seats = np.fromiter(map(len, columns["players"]), np.int64)
    seated = np.arange(MAX_SEATS) < seats[:, None]
    rows["seats"] = seats
    rows["start"] = list(map(_checksum_of_start, columns["body"]))
    rows["scores"][seated] = _by_seat(columns["scores"], seats, np.int16)
    rows["seconds"][seated] = _by_seat(columns["seat_times"], seats, np.uint64) / 1e6
    marks = itertools.chain.from_iterable(map(_marks_of, games, seats.tolist()))
    players = list(zip(itertools.chain.from_iterable(columns["players"]), marks, strict=True))
    present = dict.fromkeys(players)
    is_sound = (
        (seats >= 2)
        & (rows["winners"] >> seats == 0)
        & (rows["ending"] < len(ENDINGS))
        & ((rows["winners"] == 0) == (rows["ending"] == ENDINGS.index("unfinished")))
        & (rows["forfeit"] >= -1)
        & (rows["forfeit"] < seats)
    )
    if not is_sound.all() or {(type(n), type(mark)) for n, mark in present} != {(str, int)}:
        raise ValueError
    for player in present:
        names.setdefault(player, len(names))
    rows["players"] = -1
    rows["players"][seated] = np.fromiter(map(names.__getitem__, players), np.int32)
    return rows


def _marks_of(game: Sequence[Any], seats: int) -> Sequence[int]:
    marks = game[_MARKS] if len(game) > _MARKS else ()
    return marks if type(marks) is tuple and len(marks) == seats else (UNMARKED,) * seats


def join(parts: Sequence[Rows]) -> Rows:
    """Concatenate rows. NumPy copies them many times faster as bytes than as records."""
    filled = [part for part in parts if len(part)]
    if len(filled) < 2:
        return filled[0] if filled else np.zeros(0, ROW)
    return np.concatenate([part.view(np.uint8) for part in filled]).view(ROW)


def in_schedule_order(rows: Rows) -> Rows:
    """Sort them in place: a tournament's games by deal and slot, any others as they were saved."""
    if (rows["deal"] < 0).any():
        key = rows["offset"].astype(np.int64)
    else:
        key = (rows["deal"].astype(np.int64) << 32) + rows["slot"]
    if (key[:-1] <= key[1:]).all():
        return rows
    order, data = np.argsort(key, kind="stable"), rows.view(np.uint8).reshape(len(rows), -1)
    for first in range(0, ROW.itemsize, 16):  # 16 bytes at a time, to avoid a copy of all rows
        strip = data[:, first : first + 16]
        strip = strip.view(f"V{strip.shape[1]}")
        strip[:] = strip[order]
    return rows


def _checksum_of_start(body: bytes) -> int:
    """The start is the first string of the packed body. Its length takes one byte or two."""
    return crc32(body[: 4 + (body[2] << 8 | body[3]) if body[1] == 0xDA else 3 + body[2]])


def _by_seat(column: Sequence[Any], seats: NDArray[np.int64], kind: type) -> NDArray[Any]:
    if (np.fromiter(map(len, column), np.int64) != seats).any():
        raise ValueError
    return np.fromiter(itertools.chain.from_iterable(column), kind)


def deal_numbers(rows: Rows) -> NDArray[np.int64]:
    """From 0, and the same for games that met the same luck. A deal is its seed, number and start.

    A game outside any tournament is a deal of its own.
    """
    deals = np.where(rows["deal"] < 0, -1 - np.arange(len(rows)), rows["deal"]).astype(np.int64)
    return np.unique(_deal_keys(deals, rows), return_inverse=True)[1]


def deal_key(row: np.void) -> int:
    """The same for the games that `deal_numbers` puts together, whatever they are read with."""
    return int(row["id"] if row["deal"] < 0 else _deal_keys(np.int64(row["deal"]), row))


def _deal_keys(deals: Any, rows: Any) -> Any:
    return (deals << 32) + (rows["start"] ^ rows["seed"])


def find_copies(rows: Rows, folders: Sequence[Path]) -> dict[int, int]:
    """Map each row that repeats a game to the row that is kept: the most complete copy.

    `folders` has each file's folder. Within one folder, games with the same id, start and players
    are copies. Between folders they must also end alike, since the time limits may have differed.
    """
    ids = np.sort(rows["id"])
    repeated = np.flatnonzero(np.isin(rows["id"], ids[1:][ids[1:] == ids[:-1]]))
    ranks = np.where(rows["winners"][repeated], 2**32, rows["moves"][repeated].astype(np.int64))
    # The name of a copied folder is usually the longer one: `Copy of week2`, `week2 (1)`.
    lengths = np.array([len(str(folder)) for folder in folders], int)[rows["file"][repeated]]
    repeated = repeated[np.lexsort((lengths, -ranks))]
    names = "id", "start", "players", "file", "moves", "scores"
    columns = (rows[name][repeated].tolist() for name in names)
    chosen: dict[tuple[object, ...], int] = {}
    copies = {}
    for row, id, start, players, file, moves, scores in zip(
        repeated.tolist(), *columns, strict=True
    ):
        here, alike = (id, start, *players, folders[file]), (id, start, *players, moves, *scores)
        chosen[here] = chosen.get(here, chosen.get(alike, row))
        chosen.setdefault(alike, chosen[here])
        if chosen[here] != row:
            copies[row] = chosen[here]
    return copies

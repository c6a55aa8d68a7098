"""Choosing the games to review, and loading them."""

import contextlib
import dataclasses
from pathlib import Path
from typing import Any

import numpy as np

from potion_ai.errors import InputError, unknown
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.places import is_results_folder
from potion_ai.records.record import OPENING
from tournaments.results.plans import read_plan
from tournaments.stats.namesakes import tell_apart


def with_origin(record: GameRecord, file: Path) -> GameRecord:
    """Games of release 3d94091 lack the tag of an opening suite, but their folder tells of it."""
    if OPENING not in record.tags and is_results_folder(file.parent):
        with contextlib.suppress(InputError):
            if read_plan(file.parent).get("openings"):
                return dataclasses.replace(record, tags=record.tags | {OPENING: 0})
    return record


def games_of(index: GameIndex, typed: str) -> tuple[str, Any]:
    """A player's name in its games, and a mask of its rows.

    It is typed as the games or the standings have it, in any letter case if that leaves no doubt.
    So in a tree of results folders, a plain name is the bot's latest version.
    """
    index.row_of(1)  # refuses a place without games
    rows, names, _ = tell_apart(index)
    seated = {
        own[n]: (seats, n)
        for seats, own in ((index.rows["players"], index.names), (rows["players"], names))
        for n in np.unique(seats)
        if n >= 0
    }
    alike = [name for name in seated if name.casefold() == typed.strip().casefold()]
    if typed not in seated and len(alike) != 1:
        raise InputError(f"{index.path}: {unknown('player', typed, list(seated)[:50])}")
    seats, number = seated[typed if typed in seated else alike[0]]
    written = index.rows["players"][seats == number][-1]
    return index.names[written], ((seats == number) & (index.rows["players"] == written)).any(
        axis=1
    )


def sample_rows(index: GameIndex, most: int, among: Any = None) -> list[int]:
    """At most `most` rows, in order, of those that the mask `among` allows.

    Of a tournament they are a fair sample that changes little as it grows; of other games, the
    last ones.
    """
    rows = np.arange(len(index)) if among is None else np.flatnonzero(among)
    if (index.rows["deal"][rows] >= 0).all():
        scrambled = index.rows["id"][rows] * np.uint64(0x9E3779B97F4A7C15)
        rows = rows[np.argsort(scrambled, kind="stable")]
    return sorted(rows[max(0, len(rows) - most) :].tolist())

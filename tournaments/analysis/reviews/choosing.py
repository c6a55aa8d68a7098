"""Choosing the games to review, and loading them."""

import contextlib
import dataclasses
from pathlib import Path
from typing import Any

import numpy as np

from potion_ai.errors import InputError
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.places import is_results_folder
from potion_ai.records.record import OPENING
from tournaments.results.plans import read_plan


def with_origin(record: GameRecord, file: Path) -> GameRecord:
    """Games of release 3d94091 lack the tag of an opening suite, but their folder tells of it."""
    if OPENING not in record.tags and is_results_folder(file.parent):
        with contextlib.suppress(InputError):
            if read_plan(file.parent).get("openings"):
                return dataclasses.replace(record, tags=record.tags | {OPENING: 0})
    return record


def games_of(index: GameIndex, typed: str) -> tuple[str, Any]:
    """A player's name in the standings, and a mask of its rows."""
    index.row_of(1)  # refuses a place without games
    player = index.find_player(typed)
    return index.players[player].name, (index.rows["players"] == player).any(axis=1)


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

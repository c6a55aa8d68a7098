"""Choosing the games to review, and loading them."""

import contextlib
import dataclasses
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from potion_ai.errors import InputError
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.places import is_results_folder
from potion_ai.records.record import OPENING
from potion_ai.text_format.transfer import IMPORTED
from tournaments.results.plans import read_plan


def with_origin(record: GameRecord, file: Path) -> GameRecord:
    """Games of release 3d94091 lack the tag of an opening suite, but their folder tells of it."""
    if OPENING not in record.tags and is_results_folder(file.parent):
        with contextlib.suppress(InputError):
            if read_plan(file.parent).get("openings"):
                return dataclasses.replace(record, tags=record.tags | {OPENING: 0})
    return record


def is_imported(index: GameIndex) -> NDArray[np.bool_]:
    """A mask of the imported games. They are other people's, even if a player has the user's name.

    The user's own game is not among them, because an import merges it into its original.
    """
    files, first_rows = np.unique(index.rows["file"], return_index=True)
    imported = [index.file_of(row).name.startswith(IMPORTED) for row in first_rows.tolist()]
    return np.isin(index.rows["file"], files[np.array(imported, dtype=bool)])


def load_game(index: GameIndex, row: int) -> GameRecord:
    """Load a game for review, with its players named as in the standings."""
    return with_origin(index.load(row).with_ladder_names(), index.file_of(row))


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

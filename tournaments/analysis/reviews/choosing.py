"""Choosing the games to review, and loading them."""

import contextlib
import copy
import dataclasses
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from potion_ai.errors import InputError
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.app_tags import AppTags
from potion_ai.records.places import is_results_folder
from potion_ai.records.record import OPENING
from potion_ai.text_format.transfer import IMPORTED
from tournaments.results.plans import read_plan

_HELP = {"lesson", "hint", "tutor", "undo"}


def with_opening_tag(record: GameRecord, file: Path) -> GameRecord:
    """Add the opening tag to a game whose results folder used an opening suite.

    Release 3d94091 stored its games without that tag.
    """
    if OPENING not in record.tags and is_results_folder(file.parent):
        with contextlib.suppress(InputError):
            if read_plan(file.parent).get("openings"):
                return dataclasses.replace(record, tags=record.tags | {OPENING: 0})
    return record


def is_imported(index: GameIndex) -> NDArray[np.bool_]:
    """Return a mask of the imported games, which count as other people's whatever the names.

    An import of the user's own game is merged into the original, so it is not marked.
    """
    files, first_rows = np.unique(index.rows["file"], return_index=True)
    imported = [index.file_of(row).name.startswith(IMPORTED) for row in first_rows.tolist()]
    return np.isin(index.rows["file"], files[np.array(imported, dtype=bool)])


def load_game(index: GameIndex, row: int) -> GameRecord:
    """Load a game for review, with its players named as in the standings."""
    return with_opening_tag(index.load(row).with_ladder_names(), index.file_of(row))


def games_of(index: GameIndex, typed: str) -> tuple[str, Any]:
    """Return a player's name in the standings, and a mask of the rows of its games."""
    index.row_of(1)  # raises an error if there are no games
    player = index.find_player(typed)
    return index.players[player].name, (index.rows["players"] == player).any(axis=1)


def own_games(index: GameIndex, typed: str) -> tuple[str, Any]:
    """Like `games_of`, but an imported game is another person's if the name also played here."""
    name, is_own = games_of(index, typed)
    played_here = is_own & ~is_imported(index)
    return name, played_here if played_here.any() else is_own


def is_aided(record: GameRecord) -> bool:
    """True if a game says little about its players: it was the lesson, or a person had help."""
    return not _HELP.isdisjoint(AppTags.read(record.tags).aids)


def aided_games(index: GameIndex, among: Any = True) -> NDArray[np.bool_]:
    """Return a mask of the aided games. Only those that the mask `among` allows are read."""
    found = np.zeros(len(index), bool)
    for row in np.flatnonzero((index.rows["deal"] < 0) & among).tolist():
        found[row] = any(map(is_aided, index.games([row], lambda fault: None)))
    return found


def only_rows(index: GameIndex, mask: Any) -> GameIndex:
    part = copy.copy(index)
    part.rows = index.rows[mask]
    return part


def sample_rows(index: GameIndex, most: int, among: Any = None) -> list[int]:
    """Choose at most `most` rows, in order, from those that the mask `among` allows.

    For a tournament this is a random sample that changes little as the tournament grows. For other
    games it is the latest ones.
    """
    rows = np.arange(len(index)) if among is None else np.flatnonzero(among)
    if (index.rows["deal"][rows] >= 0).all():
        scrambled = index.rows["id"][rows] * np.uint64(0x9E3779B97F4A7C15)
        rows = rows[np.argsort(scrambled, kind="stable")]
    return sorted(rows[max(0, len(rows) - most) :].tolist())

"""`read_games` and `load_game`: reading games without handling an index."""

import os
import warnings
from collections.abc import Callable, Iterator

from potion_ai.errors import InputError
from potion_ai.records.index import GameIndex
from potion_ai.records.places import SUFFIX, files_in_tree
from potion_ai.records.record import GameRecord


class DamageWarning(UserWarning):
    """Part of a record file could not be read. Its intact games were still read."""


def read_games(
    path: str | os.PathLike[str], on_damage: Callable[[str], object] | None = None
) -> Iterator[GameRecord]:
    """Every whole game of a file or a results folder, one at a time, with its notes.

    Damage is described to `on_damage`, or else in a `DamageWarning`.
    """
    index = GameIndex(path)
    if not len(index) and index.path.is_dir() and not files_in_tree(index.path):
        raise InputError(f"{path}: there are no {SUFFIX} files in this folder")
    report = on_damage or _warn
    for message in index.damage:
        report(message)
    return index.games(on_damage=report)


def load_game(path: str | os.PathLike[str], number: int | None = None) -> GameRecord:
    """Load one game by its number, from 1. The number is optional if there is only one game."""
    index = GameIndex(path)
    return index.load(index.row_of(number))


def _warn(message: str) -> None:
    warnings.warn(message, DamageWarning, stacklevel=3)

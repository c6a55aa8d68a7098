"""A person's saved games: deleting and restoring them, and finding the rated ones.

A deleted game moves to a folder beside the others, so that a rated result still counts.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

from potion_ai.records import GameIndex, GameRecord, save_game
from potion_ai.records.places import has_records
from potion_ai.records.writing import remove_game


def deleted_folder(folder: Path) -> Path:
    real = folder.resolve()
    return real.parent / f"{real.name}-deleted"


def indexes_of(folder: Path) -> Iterator[GameIndex]:
    """The index of the deleted games and then that of the kept games, where there are any."""
    return (GameIndex(place) for place in (deleted_folder(folder), folder) if has_records(place))


def delete_game(index: GameIndex, row: int) -> Callable[[], None]:
    """Delete a game from the folder of `index`. Return a function that restores it."""
    record, file = index.load(row), index.file_of(row)
    deleted = deleted_folder(index.path) / file.name
    _move(record, file, deleted)
    return lambda: _move(record, deleted, file)


def _move(record: GameRecord, source: Path, target: Path) -> None:
    save_game(target, record)
    remove_game(source, record.id)
    if not (left := GameIndex(source)) and not left.damage:
        source.unlink()

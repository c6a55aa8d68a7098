"""Carrying a game between a record file and a text file."""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from potion_ai.annotations.notebook import Notebook
from potion_ai.annotations.text_reader import MAX_TEXT_BYTES, content_id, read_game, read_games
from potion_ai.annotations.text_writer import write_game
from potion_ai.errors import InputError
from potion_ai.files.replacing import replace_text
from potion_ai.files.user_files import read_text
from potion_ai.records.index import GameIndex
from potion_ai.records.places import SUFFIX, is_record_file, is_results_folder, refuse_records
from potion_ai.records.record import GameRecord
from potion_ai.records.writing import save_game

IMPORTED = "imported-"  # how the name starts of the file that a game gets in a folder


class Imported(NamedTuple):
    """Where a game is now. `new_notes` counts the annotations that were not there before."""

    file: Path
    number: int
    is_new: bool
    new_notes: int


def export_text(record: GameRecord) -> str:
    """A game's text form, unless that is more than an import would take."""
    text = write_game(record)
    try:
        if len(text.encode()) > MAX_TEXT_BYTES:
            raise InputError(f"a game's text has at most {MAX_TEXT_BYTES:,} bytes")
        read_game(text)
    except InputError as error:
        raise InputError(
            f"game {record.id} is not exported, since it could not be imported again: {error}. "
            "Its record file holds it whole"
        ) from None
    return text


def export_game(record: GameRecord, target: Path) -> None:
    """Write a game's text form, but never over a file of records."""
    refuse_records(target)
    replace_text(target, export_text(record))


def import_games(source: Path, target: Path) -> list[Imported]:
    """Put the games of a text file into a record file, or each into a file of its own in a folder.

    A game that is there already gains the annotations that it lacks, and loses none.
    """
    if is_record_file(source):
        raise InputError(f"{source}: these are records, not text; `potion replay` opens them")
    text = read_text(source, MAX_TEXT_BYTES)
    try:
        records = read_games(text)
    except InputError as error:
        raise type(error)(f"{source}: {error}") from None
    return [_import(record, target) for record in records]


def _import(record: GameRecord, target: Path) -> Imported:
    if target.is_dir() or (target.is_file() and target.stat().st_size):
        index = GameIndex(target)
        for game_id in (record.id, content_id(record)):
            record = dataclasses.replace(record, id=game_id)
            if not (rows := index.rows_with(game_id)):
                break
            if merged := _merge(record, index, rows[0]):
                return merged
        else:
            raise InputError(f"{target}: another game there has the id {record.id}")
    is_folder = target.is_dir() or not (target.suffix or target.exists())
    file = target / f"{IMPORTED}{record.id}{SUFFIX}" if is_folder else target
    if is_results_folder(file.parent) and file.suffix.lower() == SUFFIX:
        raise InputError(
            f"{target}: this game is not of that tournament, and would skew its results"
        )
    save_game(file, record)
    return Imported(file, GameIndex(file).find(record.id) + 1, True, len(record.annotations))


def _merge(record: GameRecord, index: GameIndex, row: int) -> Imported | None:
    """Add to the game in `row`, unless it only shares its id with `record`."""
    known, file = index.load(row), index.file_of(row)
    if (known.players, known.start) != (record.players, record.start):
        return None
    if known.moves != record.moves:
        if known.ending != "unfinished" or known.moves != record.moves[: len(known.moves)]:
            return None
        save_game(file, record)
    notebook = Notebook(fresh := GameIndex(file), fresh.find(record.id))
    return Imported(file, notebook.row + 1, False, notebook.merge(record.annotations))

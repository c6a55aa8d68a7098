"""Exporting a game from a record file to a text file, and importing it again."""

import dataclasses
import functools
import re
from pathlib import Path
from typing import NamedTuple

from potion_ai.annotations.notebook import Notebook
from potion_ai.annotations.tree import GameTree
from potion_ai.errors import InputError, errors_at
from potion_ai.records.app_tags import AppTags
from potion_ai.records.index import GameIndex
from potion_ai.records.places import SUFFIX, is_record_file, is_results_folder
from potion_ai.records.public import public_record
from potion_ai.records.record import GameRecord
from potion_ai.records.writing import save_game
from potion_ai.support.files.outputs import EDITED, Objection, foreign, write_output
from potion_ai.support.files.user_files import read_text
from potion_ai.text_format.reader import MAX_TEXT_BYTES, content_id, parse_game, parse_games
from potion_ai.text_format.writer import write_game

IMPORTED = "imported-"  # the prefix of the file name of a game imported into a folder


class Imported(NamedTuple):
    """Where an imported game is stored. `new_notes` counts the annotations that were added."""

    file: Path
    number: int
    is_new: bool
    new_notes: int


def export_text(record: GameRecord) -> str:
    """A game's text form, safe to publish. Raises if the text would be too large to import."""
    text = write_game(public_record(record))
    try:
        if len(text.encode()) > MAX_TEXT_BYTES:
            raise InputError(f"a game's text has at most {MAX_TEXT_BYTES:,} bytes")
        parse_game(text)
    except InputError as error:
        raise InputError(
            f"game {record.id} is not exported, since it could not be imported again: {error}. "
            "Its record file holds it whole"
        ) from None
    return text


def export_game(
    record: GameRecord, target: Path, saved: GameIndex | None = None, force: bool = False
) -> None:
    write_output(target, export_text(record), export_objection(saved), force)


def export_objection(saved: GameIndex | None) -> Objection:
    """An earlier export may be replaced if the `saved` games hold all that it holds."""
    return functools.partial(_objection, saved)


def import_games(source: Path, target: Path) -> list[Imported]:
    """Put the games of a text file into a record file, or each into a file of its own in a folder.

    A game that is there already gains the annotations that it lacks, and loses none.
    """
    if is_record_file(source):
        raise InputError(f"{source}: these are records, not text; `potion replay` opens them")
    text = read_text(source, MAX_TEXT_BYTES)
    with errors_at(source):
        records = parse_games(text)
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
    """Merge `record` into the game in `row`.

    Return None if they are different games with one id.
    """
    known, file = index.load(row), index.file_of(row)
    if record.players not in _names_of(known) or record.start != known.start:
        return None
    if _continues(record, known):
        # The text has only the public part of the names and tags, so the original's stay.
        tags = record.tags | known.tags
        if aids := {*AppTags.read(known.tags).aids, *AppTags.read(record.tags).aids}:
            tags["aids"] = sorted(aids)
        whole = dataclasses.replace(record, players=known.players, tags=tags, said=known.said)
        save_game(file, whole)
    elif record.moves != known.moves and not _continues(known, record):
        return None
    notebook = Notebook(fresh := GameIndex(file), fresh.find(record.id))
    return Imported(file, notebook.row + 1, False, notebook.merge(record.annotations))


def _names_of(known: GameRecord) -> tuple[list[str], list[str]]:
    return known.players, public_record(known).players


def _continues(later: GameRecord, earlier: GameRecord) -> bool:
    """Whether `earlier` is unfinished, and `later` has its moves and then more or an ending."""
    return (
        earlier.ending == "unfinished"
        and later.moves[: len(earlier.moves)] == earlier.moves
        and (later.moves, later.ending) != (earlier.moves, earlier.ending)
    )


def _objection(saved: GameIndex | None, path: Path) -> str:
    try:
        text = read_text(path, MAX_TEXT_BYTES)
        old = parse_game(text)
    except InputError:
        return foreign("export of a game")
    if _without_layout(text) != _without_layout(write_game(old)):
        return EDITED
    if saved is None or not (rows := saved.rows_with(old.id)):
        is_replaceable = "deal" in old.tags and not old.annotations  # its tournament has it
        return "" if is_replaceable else "it may be the only copy of another game"
    known = saved.load(rows[0])
    tree = GameTree(known)
    for note in old.annotations:
        is_saved = note.place in tree if note.kind == "variation" else note in known.annotations
        if not is_saved:
            return "it holds notes that the saved game lacks (`potion import` adds them)"
    if _continues(known, old):
        return "" if old.players in _names_of(known) else EDITED
    old = dataclasses.replace(old, annotations=known.annotations, times=known.times)
    return "" if old in (known, public_record(known)) else "it differs from the saved game"


def _without_layout(text: str) -> str:
    """Remove spaces, line folding and the format number, which differ between releases."""
    return re.sub(r"\APotion game, format \d+|\n *\|\+|\s", "", text)

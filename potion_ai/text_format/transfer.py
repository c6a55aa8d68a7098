"""Exporting a game from a record file to a text file, and importing it again."""

import dataclasses
import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from potion_ai.annotations.tree import GameTree
from potion_ai.errors import InputError, errors_at
from potion_ai.records.app_tags import AppTags
from potion_ai.records.codec import Edit
from potion_ai.records.index import GameIndex
from potion_ai.records.places import SUFFIX, is_record_file, is_results_folder, own_file_name
from potion_ai.records.public import public_record
from potion_ai.records.record import Annotation, GameRecord, in_order
from potion_ai.records.writing import append_edits, save_games
from potion_ai.support.files.outputs import EDITED, Objection, foreign, write_output
from potion_ai.support.files.user_files import read_text
from potion_ai.support.progress import each_with_progress
from potion_ai.text_format.messages import as_received, check_reply, is_invitation
from potion_ai.text_format.reader import MAX_TEXT_BYTES, content_id, parse_game, parse_games
from potion_ai.text_format.writer import write_game
from potion_ai.wording import describe_turn, split_turns

IMPORTED = "imported-"  # the prefix of the name of a file of games that were imported into a folder


class Imported(NamedTuple):
    """Where an imported game is stored. `new_notes` counts the annotations that were added."""

    file: Path
    number: int
    is_new: bool
    new_notes: int
    news: Sequence[str]  # in words, the turns that a saved game gained or that an invitation holds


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
    """Put the games of a text file into a record file, or into one new file in a folder.

    A game that is there already gains the annotations that it lacks, and loses none. If an import
    is killed, the same import adds what is still missing.
    """
    if is_record_file(source):
        raise InputError(f"{source}: these are records, not text; `potion replay` opens them")
    text = read_text(source, MAX_TEXT_BYTES)
    with errors_at(source):
        records = parse_games(text)
    return import_records(records, target)


def import_records(records: Sequence[GameRecord], target: Path) -> list[Imported]:
    changes = _Changes(target, records)
    added = list(map(changes.add, each_with_progress("Comparing with the saved games", records)))
    places = changes.save()
    return [Imported(*places[id], is_new, notes, news) for id, is_new, notes, news in added]


class _Changes:
    """Collects what an import changes at `target`, so that each file is read and written once."""

    def __init__(self, target: Path, records: Iterable[GameRecord]) -> None:
        self._target = target
        self._new_file: Path | None = None
        self._known: dict[str, tuple[Path, GameRecord]] = {}  # by id, as they will be saved
        self._games: defaultdict[Path, dict[str, GameRecord]] = defaultdict(dict)
        self._notes: defaultdict[Path, dict[str, list[Annotation]]] = defaultdict(dict)
        self._rows: dict[str, int] = {}
        if target.is_dir() or (target.is_file() and target.stat().st_size):
            self._index = GameIndex(target)
            ids = (each for record in records for each in (record.id, content_id(record)))
            self._rows = self._index.first_rows(ids)

    def add(self, record: GameRecord) -> tuple[str, bool, int, list[str]]:
        """Return the id that the game gets, and the last three fields of its `Imported`."""
        for game_id in (record.id, content_id(record)):
            record = dataclasses.replace(record, id=game_id)
            if game_id not in self._known and (row := self._rows.get(game_id)) is not None:
                self._known[game_id] = self._index.file_of(row), self._index.load(row)
            if game_id not in self._known:
                news = []
                if is_invitation(record):
                    record, news = as_received(record), _news(record, 0)
                file = self._file_for_new(record)
                self._known[game_id], self._games[file][game_id] = (file, record), record
                return game_id, True, len(record.annotations), news
            _, known = self._known[game_id]
            if AppTags.read(known.tags).is_by_message:
                check_reply(record, known)
            if (new_notes := self._merge(record)) is not None:
                news = _news(record, len(known.moves)) if _continues(record, known) else []
                return game_id, False, new_notes, news
        raise InputError(f"{self._target}: another game there has the id {record.id}")

    def save(self) -> dict[str, tuple[Path, int]]:
        """Write the changes. Return each game's file and its number there, by id."""
        ids: defaultdict[Path, list[str]] = defaultdict(list)
        for game_id, (file, _) in self._known.items():
            ids[file].append(game_id)
        places: dict[str, tuple[Path, int]] = {}
        for file in each_with_progress("Saving the games", ids):
            if games := self._games[file]:
                save_games(file, games.values())
            if notes := self._notes[file]:
                append_edits(file, {game_id: Edit(items) for game_id, items in notes.items()})
            rows = GameIndex(file).first_rows(ids[file])
            places |= {game_id: (file, row + 1) for game_id, row in rows.items()}
        return places

    def _file_for_new(self, record: GameRecord) -> Path:
        """The reader plays in an invitation, so it is filed like the reader's own games."""
        if is_invitation(record) and self._target.is_dir():
            return _file_for(record, self._target).with_name(own_file_name(record.id))
        self._new_file = self._new_file or _file_for(record, self._target)
        return self._new_file

    def _merge(self, record: GameRecord) -> int | None:
        """Merge `record` into the known game of its id, and count the annotations that it adds.

        Return None if they are different games with one id.
        """
        file, known = self._known[record.id]
        if record.players not in _names_of(known) or record.start != known.start:
            return None
        if _continues(record, known):
            # The text has only the public part of the names and tags, so the original's stay.
            tags = record.tags | known.tags
            if aids := {*AppTags.read(known.tags).aids, *AppTags.read(record.tags).aids}:
                tags["aids"] = sorted(aids)
            kept = {key: getattr(known, key) for key in ("players", "said", "annotations")}
            known = self._games[file][record.id] = dataclasses.replace(record, tags=tags, **kept)
        elif record.moves != known.moves and not _continues(known, record):
            return None
        added = GameTree(known).lacking(record.annotations) if record.annotations else []
        if added:
            self._notes[file].setdefault(record.id, []).extend(added)
        notes = in_order([*known.annotations, *added])
        self._known[record.id] = file, dataclasses.replace(known, annotations=notes)
        return len(added)


def _file_for(first: GameRecord, target: Path) -> Path:
    """The file for an import's new games. In a folder it is named after the first of them."""
    is_folder = target.is_dir() or not (target.suffix or target.exists())
    file = target / f"{IMPORTED}{first.id}{SUFFIX}" if is_folder else target
    if is_results_folder(file.parent) and file.suffix.lower() == SUFFIX:
        raise InputError(
            f"{target}: this game is not of that tournament, and would skew its results"
        )
    return file


def _news(record: GameRecord, known_moves: int) -> list[str]:
    """A sentence for each turn after the known moves, and for a resignation."""
    turns = split_turns(record.positions()[known_moves], record.moves[known_moves:])
    news = [describe_turn(*turn, record.players[turn.before.mover]) for turn in turns]
    if record.forfeit:
        verb = "resigned" if record.ending == "resigned" else "forfeited"
        news.append(f"{record.players[record.forfeit.seat]} {verb}.")
    return news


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
    tree, notes = GameTree(known), set(known.annotations)
    for note in old.annotations:
        is_saved = note.place in tree if note.kind == "variation" else note in notes
        if not is_saved:
            return "it holds notes that the saved game lacks (`potion import` adds them)"
    if _continues(known, old):
        return "" if old.players in _names_of(known) else EDITED
    old = dataclasses.replace(old, annotations=known.annotations, times=known.times)
    return "" if old in (known, public_record(known)) else "it differs from the saved game"


def _without_layout(text: str) -> str:
    """Remove spaces, line folding and the format number, which differ between releases."""
    return re.sub(r"\APotion game, format \d+|\n *\|\+|\s", "", text)

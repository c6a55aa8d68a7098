"""The games of a file or a folder, as rows to filter and count without decoding a game."""

import contextlib
import dataclasses
import functools
import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from potion_ai.errors import InputError, quote, unknown
from potion_ai.records.app_tags import AppTags
from potion_ai.records.codec import Edit, UnreadableFileError, decode_tags, id_number
from potion_ai.records.entrants import UNMARKED, Entrant
from potion_ai.records.frames import frame_at
from potion_ai.records.indexed_file import IndexedFile
from potion_ai.records.places import GAMES, files_in_tree, record_files
from potion_ai.records.public import public_names
from potion_ai.records.record import GameRecord, in_order
from potion_ai.records.roster import Appearance, Player, Roster
from potion_ai.records.rows import Rows, deal_key, find_copies, join
from potion_ai.records.runs import PlayedRun, RunPlan, plan_stamp
from potion_ai.rules.house_rules import Rules
from potion_ai.support.progress import Progress, waiting_for


class GameIndex:
    """Every whole game at `path`: file by file, and within a file in the order of the schedule.

    A game that is stored more than once has one row, with the notes of all its copies. `copies`
    counts the rest. Each row is a `rows.ROW`, whose players are places in `players` and `names`.
    Each version of a bot is a player of its own. `damage` says what could not be read. Nothing but
    loading a game imports the engine.
    """

    def __init__(self, path: str | os.PathLike[str], *, subfolders: bool = True) -> None:
        self.path, self._has_subfolders = Path(path), subfolders
        self.rows: Rows = join([])
        self.players: list[Player] = []
        self.names: list[str] = []
        self.damage: list[str] = []
        self.copies = 0
        self.entered: dict[str, int] = {}  # by name, the players that the plan at `path` has now
        self._files: list[IndexedFile] = []
        self._plans: dict[Path, RunPlan] = {}  # by folder
        self._runs: list[str] = []  # by file
        self._annotated_copies: dict[tuple[int, int], list[IndexedFile]] = {}  # by file and id
        self.refresh()

    @classmethod
    def of(cls, source: "Source") -> "GameIndex":
        """The index of a path, or an index that is already made."""
        return source if isinstance(source, GameIndex) else cls(source)

    def __len__(self) -> int:
        return len(self.rows)

    def refresh(self) -> bool:
        """Read what has been written since the last call. Return True if there was anything."""
        is_folder = os.path.isdir(self.path)  # noqa: PTH112 (Path's raises for too long a name)
        files, damage, has_changed, paths = [], list[str](), False, [self.path]
        if is_folder and self._has_subfolders:
            paths = files_in_tree(self.path, damage.append)
        elif is_folder:
            paths = record_files(self.path)
        known = {file.path: file for file in self._files}
        with waiting_for("Indexing the games") as show:
            progress = functools.lru_cache(maxsize=1)(show)  # repeats are not passed on
            for number, path in enumerate(paths):
                file = known.get(path) or IndexedFile(path)
                report = functools.partial(_report_percent, progress, number, len(paths))
                try:
                    has_changed |= file.refresh(report)
                except InputError as error:
                    is_fatal = isinstance(error, UnreadableFileError) and len(paths) == 1
                    if is_fatal or not is_folder:
                        raise
                    damage.append(str(error))
                else:
                    files.append(file)
                    damage += file.damage
        self.damage = damage
        for folder in {*(file.path.parent for file in files), *([self.path] if is_folder else [])}:
            if folder not in self._plans or self._plans[folder].stamp != plan_stamp(folder):
                self._plans[folder], has_changed = RunPlan(folder), True
        if has_changed := has_changed or files != self._files:
            self._files = files
            self._combine_files()
        return has_changed

    def load(self, row: int) -> GameRecord:
        """The game of a row, from 0, with its annotations."""
        file = self._file_at(row)
        with file.opened() as opened:
            return self._read(opened, self.rows[row])

    def games(
        self, rows: Iterable[int] | None = None, on_damage: Callable[[str], object] | None = None
    ) -> Iterator[GameRecord]:
        """The games of `rows`, or all. With `on_damage`, a malformed game is skipped."""
        table, files = self.rows, self._files
        chosen = table if rows is None else (table[row] for row in rows)
        for number, group in itertools.groupby(chosen, lambda row: row["file"]):
            with files[number].opened() as opened:
                for row in group:
                    try:
                        record = self._read(opened, row)
                    except InputError as error:
                        if on_damage is None:
                            raise
                        on_damage(str(error))
                    else:
                        yield record

    def rows_with(self, game_id: str) -> list[int]:
        """The rows with this id. There are several only if different games were given one id."""
        return np.flatnonzero(self.rows["id"] == np.uint64(id_number(game_id))).tolist()

    def first_rows(self, game_ids: Iterable[str]) -> dict[str, int]:
        """The first row of each of these ids that the index has, found in one pass."""
        ids = self.rows["id"]
        rows = np.flatnonzero(np.isin(ids, np.array(list(map(id_number, game_ids)), np.uint64)))
        return {f"{ids[row]:016x}": row for row in reversed(rows.tolist())}

    def find(self, game_id: str, copy: int = 0) -> int:
        """The row of the game with this id."""
        if not (found := self.rows_with(game_id)):
            raise InputError(f"{self.path}: there is no game with the id {game_id}")
        return found[min(copy, len(found) - 1)]

    def row_of(self, number: int | None) -> int:
        """The row of a game as people number it, from 1. An only game needs no number."""
        count = len(self)
        if not count:
            raise InputError("\n".join([f"{self.path}: there are no games in it", *self.damage]))
        if number is None and count > 1:
            raise InputError(f"{self.path} holds {count:,} games: choose one with --game N")
        if number is not None and not 1 <= number <= count:
            raise InputError(
                f"{self.path}: there is no game {quote(number)}; its games are 1 to {count}"
            )
        return (number or 1) - 1

    def find_player(self, typed: str) -> int:
        """The player of this name in the standings, or else the latest of this name in the games.

        Letter case is ignored unless that would match several names.
        """
        seated: list[int] = [n for n in np.unique(self.rows["players"]).tolist() if n >= 0]
        seated.sort(key=lambda n: (self.players[n].is_latest, self.players[n].number))
        names = {name: n for n in seated for name in self.players[n].stored_names}
        names |= {self.players[n].name: n for n in seated}
        names = {public: names[name] for name, public in public_names(names).items()} | names
        alike = [name for name in names if name.casefold() == typed.strip().casefold()]
        if typed not in names and len(alike) != 1:
            raise InputError(f"{self.path}: {unknown('player', typed, list(names)[:50])}")
        return names[typed if typed in names else alike[0]]

    def runs(self) -> list[PlayedRun]:
        """The results folders that have games here, oldest first."""
        runs: dict[Path, PlayedRun] = {}
        edges = np.searchsorted(self.rows["file"], np.arange(len(self._files) + 1))
        for file, name, first, end in zip(self._files, self._runs, edges, edges[1:], strict=False):
            if first < end and self._plans[folder := file.path.parent].stamp:
                run = runs.setdefault(folder, PlayedRun(name, folder, set()))
                run.players.update(set(np.unique(self.rows["players"][first:end]).tolist()) - {-1})
        return sorted(runs.values(), key=lambda run: (self._plans[run.folder].started, run.name))

    def file_of(self, row: int) -> Path:
        return self._file_at(row).path

    def save_edit(self, row: int, edit: Edit) -> None:
        """Change a game's annotations. What is removed goes from its copies too."""
        from potion_ai.records.writing import append_edits

        game = int(self.rows[row]["id"])
        copies = self._annotated_copies.get((int(self.rows[row]["file"]), game), [])
        notes, removed = self.load(row).annotations if copies else (), set(edit.removed)
        gone = {item for item in notes if item.id in removed}
        append_edits(self.file_of(row), {f"{game:016x}": edit})
        for file in copies:
            with file.opened() as opened:
                twins = [item.id for item in file.annotations(opened, game) if item in gone]
            if twins:
                append_edits(file.path, {f"{game:016x}": Edit(removed=twins)})

    def rules_of(self, row: int) -> Rules:
        rules = self._file_at(row).contents.rules(int(self.rows[row]["rules_key"]))
        assert rules is not None
        return rules

    def app_tags(self, row: int) -> AppTags:
        """The app's tags of a game, without decoding its moves. Empty if they cannot be read."""
        with contextlib.suppress(InputError), self._file_at(row).opened() as file:
            return AppTags.read(decode_tags(frame_at(file, self.rows[row]["offset"]) or b""))
        return AppTags.read({})

    def _file_at(self, row: int) -> IndexedFile:
        return self._files[int(self.rows[row]["file"])]

    def _read(self, opened: BinaryIO, row: np.void) -> GameRecord:
        number, game = int(row["file"]), int(row["id"])
        record = self._files[number].read(opened, row)
        for file in self._annotated_copies.get((number, game), ()):
            present = set(record.annotations)
            with file.opened() as other:
                more = [item for item in file.annotations(other, game) if item not in present]
            record = dataclasses.replace(record, annotations=in_order([*record.annotations, *more]))
        players = [self.players[player] for player in row["players"][: row["seats"]].tolist()]
        return dataclasses.replace(
            record,
            run=self._runs[number],
            deal_id=f"{deal_key(row):016x}",
            versions=[player.version for player in players],
            ladder_names=[player.name for player in players],
        )

    def _combine_files(self) -> None:
        self._runs = [self._run_of(file.path) for file in self._files]
        appearances = [
            self._appearance(file, run, name, mark)
            for file, run in zip(self._files, self._runs, strict=True)
            for name, mark in file.contents.names
        ]
        # A bot that has just changed is the latest version before it has finished a game.
        entered = self._plans[self.path].current if self.path in self._plans else []
        own_run = self._run_of(self.path / GAMES)
        roster = Roster([*appearances, *(Appearance(bot, own_run, True) for bot in entered)])
        numbers, parts = iter(roster.numbers), []
        for number, file in enumerate(self._files):
            places = list(itertools.islice(numbers, len(file.contents.names)))
            rows, seed_mark = file.rows, self._plans[file.path.parent].seed_mark
            if number or seed_mark or places != list(range(len(places))):
                rows = rows.copy()
                rows["file"] = number
                rows["players"] = np.array([*places, -1])[rows["players"]]
                rows["seed"][rows["seed"] == 0] = seed_mark  # release 3d94091 stored none
            parts.append(rows)
        self.entered = {bot.name: number for bot, number in zip(entered, numbers, strict=True)}
        self.rows = self._without_copies(join(parts))
        runs = {self._runs[file] for file in np.flatnonzero(np.bincount(self.rows["file"]))}
        self.players = roster.players(runs | {own_run} if entered else runs)
        self.names = [player.name for player in self.players]

    def _run_of(self, file: Path) -> str:
        """The name of a file's results folder, or else of the file, as seen from `path`."""
        place = (
            file.parent if file.parent in self._plans and self._plans[file.parent].stamp else file
        )
        if place.is_relative_to(self.path) and place != self.path:
            return place.relative_to(self.path).as_posix()
        name = place.resolve().name
        return "." if place == self.path and (place / name).is_dir() else name

    def _appearance(self, file: IndexedFile, run: str, name: str, mark: int) -> Appearance:
        """The plan knows more of an entrant than the file's header, if the file is that run's."""
        noted = file.contents.entrants.get((name, mark))
        planned = self._plans[file.path.parent].entrant(name, mark)
        is_alike = noted and planned and (noted.spec, noted.code) == (planned.spec, planned.code)
        if planned and (mark != UNMARKED or file.path.name == GAMES or is_alike):
            return Appearance(planned, run, True)
        return Appearance(noted or Entrant(name), run, False)

    def _without_copies(self, rows: Rows) -> Rows:
        copies = find_copies(rows, [file.path.parent for file in self._files])
        self.copies, self._annotated_copies = len(copies), {}
        if not copies:
            return rows
        rows = rows.copy()
        for copy in np.intersect1d(np.flatnonzero(rows["has_notes"]), list(copies)).tolist():
            kept = rows[copies[copy]]
            if kept["file"] != rows[copy]["file"]:
                kept["has_notes"] = True
                files = self._annotated_copies.setdefault((int(kept["file"]), int(kept["id"])), [])
                files.append(self._files[int(rows[copy]["file"])])
        return np.delete(rows, list(copies))


Source = GameIndex | str | os.PathLike[str]


def _report_percent(progress: Progress, file: int, files: int, share_of_file: float) -> None:
    progress(int(100 * (file + min(share_of_file, 1)) / files), 100)

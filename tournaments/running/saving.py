"""Saves a run's games, but never one that another version of its bot may have played."""

import time
from collections.abc import Sequence
from pathlib import Path

from bots.external import faults
from bots.specs.kinds import FILE_OPTIONS
from bots.specs.sources import BuiltIn
from potion_ai.records import RecordWriter
from potion_ai.records.entrants import header_note
from potion_ai.records.places import GAMES
from potion_ai.records.runs import seed_mark
from potion_ai.support.digests import Stamp, file_stamp
from tournaments.results.plans import Run
from tournaments.results.versions import time_after
from tournaments.running.match import Played

_WRITE_EVERY = 5.0  # seconds


class GameSaver:
    """Games are held back while a bot's data has changed and the bot may have changed it itself.

    One worker can see a changed file before another reports that the bot wrote it. So the run hands
    out no more games, and stops only if all that are under way end without such a report.
    """

    def __init__(self, run: Run) -> None:
        self._run = run
        self._changed: set[tuple[int, str]] = set()  # a bot's place in the plan, and a key
        self._held: list[Played] = []
        self._have_played: set[int] = set()
        self._weights = {
            Path(bot.source.options[key]): loaded
            for loaded in run.bots
            if isinstance((bot := loaded.bot).source, BuiltIn)
            for key in bot.source.options.keys() & FILE_OPTIONS
        }
        self._stamps = dict[Path, Stamp | None]()
        path, least_format = run.folder / GAMES, run.as_dict()["version"]
        self._is_plan_behind, self._written, self._last_about = False, 0.0, self._about()
        self.writer = RecordWriter(path, run.plan.rules, self._last_about, least_format)

    @property
    def is_holding(self) -> bool:
        return bool(self._changed)

    def save(self, games: Sequence[Played], under_way: int) -> list[Played]:
        """Return the games that are now saved. `under_way` counts all that are out, these too."""
        if not games:
            return []
        self._check_weights()
        self._is_plan_behind |= self._learn(games) | self._note_first_games(games)
        if self._is_plan_behind:
            self._write_plan()
        self._held += games
        if self._changed and len(self._held) >= under_way:
            number = min(self._changed)[0]
            loaded = self._run.bots[number]
            names = loaded.names_of(sorted(key for bot, key in self._changed if bot == number))
            raise faults.changed_error(loaded.bot.name, f"{names} is not as it was")
        if self._changed:
            return []
        saved, self._held = self._held, []
        self.writer.append(*(game.record for game in saved))
        return saved

    def note_end(self) -> None:
        """Store the time at which the bots played last."""
        if self._have_played:
            self._note_time(self._have_played)
            for number in self._have_played:
                self._run.bots[number].record_written_once()
            self._run.write()

    def _write_plan(self) -> None:
        """At once if the header changes too. A bot may open new files in every game."""
        about, now = self._about(), time.monotonic()
        if about != self._last_about:
            self._last_about = about
            self.writer.describe(about)
        elif now < self._written + _WRITE_EVERY:
            return
        self._run.write()
        self._is_plan_behind, self._written = False, now

    def _learn(self, games: Sequence[Played]) -> bool:
        """Take in the workers' reports of data. True if the plan has gained something."""
        has_news = False
        for number, data in (report for game in games for report in game.data):
            loaded = self._run.bots[number]
            before = loaded.entrant.data
            self._changed |= {(number, key) for key in loaded.record_data(data)}
            has_news |= loaded.entrant.data != before
        data_of = [loaded.entrant.data for loaded in self._run.bots] if self._changed else []
        self._changed = {(bot, key) for bot, key in self._changed if data_of[bot][key] is not None}
        return has_news

    def _note_first_games(self, games: Sequence[Played]) -> bool:
        if len(self._have_played) == len(self._run.bots):
            return False
        first = {bot for game in games for bot in game.fixture.seats} - self._have_played
        self._have_played |= first
        self._note_time(first)
        return bool(first)

    def _note_time(self, bots: set[int]) -> None:
        now = time_after(self._run.entrants)
        for number in bots:
            self._run.bots[number].entrant.last_played = now

    def _check_weights(self) -> None:
        for path, loaded in self._weights.items():
            if (stamp := file_stamp(path)) != self._stamps.get(path, ()):
                self._stamps[path], source = stamp, loaded.bot.source
                if isinstance(source, BuiltIn) and source.version != loaded.entrant.code:
                    raise faults.changed_error(loaded.bot.name, f"{path.name} is not as it was")

    def _about(self) -> dict[str, object]:
        plan, about = self._run.plan, header_note(loaded.entrant for loaded in self._run.bots)
        return about | {"seed_mark": seed_mark(plan.seed)} if plan.openings else about

"""Which version of each bot a results folder is playing, and which it has played before."""

import contextlib
import dataclasses
import datetime
import functools
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from bots.external.data_files import built_in_version
from bots.external.faults import BotError
from bots.external.identity import Identity, data_digest, differing
from bots.specs.parsing import BotSpec
from bots.specs.sources import BuiltIn, Program, PythonFile
from potion_ai.errors import quote
from potion_ai.records.entrants import ABSENT, Data, Entrant, is_file_key, merge_data
from potion_ai.records.places import is_results_folder
from potion_ai.rules.house_rules import Rules
from potion_ai.support.digests import digest, file_stamp
from potion_ai.support.display_text import listed
from potion_ai.support.seeds import derive_seed

_MOST_WRITTEN = 1000  # files that a bot has only written, such as a log for each game
_MOST_FOLDERS = 500  # of a bot, that are searched for new files
_SAME_MOMENT = 10**8  # nanoseconds; files that were copied together differ by less


class LoadedBot:
    """A bot loaded for this run, and the entrant that is credited with its games."""

    def __init__(self, bot: BotSpec, identity: Identity) -> None:
        self.bot, self._identity = bot, identity
        files = dict(identity.files)
        if isinstance(bot.source, PythonFile):
            files = {bot.source.path.name: digest(bot.source.code)} | files
        at_start = [key for key, value in identity.data.items() if value is not None]
        settings, data = bot.source.settings, dict(identity.data)
        self.entrant = Entrant(
            bot.name, bot.text, settings, identity.version, 0, files, data, at_start
        )
        self.entrant.is_named = bot.name != bot.text
        self._assign_key(())
        self._played_until: int | None = None  # the modification time of the games file, in ns
        self._first_written: dict[str, str] = {}  # digests of files, once it had written them
        self._new_files: list[Path] = []
        self._note_written(data)

    def match_version(self, versions: Sequence[Entrant], games: Path, rules: Rules) -> str:
        """Set `entrant` to the matching one of the folder's `versions`, or to a new version.

        Return what has changed since the latest version, in words, or "" if the bot matches it.
        """
        if stamp := file_stamp(games):
            is_dated = bool(versions and versions[-1].last_played)
            self._played_until = stamp[1] if is_dated else stamp[1] + _SAME_MOMENT
        found, differences = self.entrant, Data()
        found.is_named = versions[-1].is_named if versions else found.is_named
        alike = [old for old in versions if old.code == found.code and old.has_options_of(found)]
        self._new_files = list(self._find_new_files(alike[-1])) if alike else []
        if self._new_files:
            self._play_trial_game(rules)
        for old in reversed(alike):
            for key in found.data.keys() - old.data.keys():
                if old.at_start is None or key not in (found.at_start or ()):
                    old.data[key] = self._value_then(key, found.data[key])
            unseen = (key for key in old.data if old.data[key] and key not in found.data)
            now = {key: self._value_now(key) for key in unseen} | found.data
            if keys := old.differing_data(dataclasses.replace(found, data=now)):
                differences |= {key: now[key] for key in keys if key in now}
                continue
            old.spec, old.settings, old.files = found.spec, found.settings, found.files
            old.data = merge_data(old.data, found.data)
            old.at_start = found.at_start if old.at_start is None else old.at_start
            self.entrant = old
            return "" if old is versions[-1] else "it matches an earlier version"
        found.data |= differences
        self._assign_key(versions)
        self._played_until = None
        return self._describe_change(versions[-1], differences) if versions else ""

    def record_data(self, data: Data) -> list[str]:
        """Record a worker's report of the bot's data. Return the keys whose digest has changed."""
        known = self.entrant.data
        has_room = sum(value is None for value in known.values()) < _MOST_WRITTEN
        more = {
            key: value if key in known else self._value_then(key, value)
            for key, value in data.items()
            if value is not None or key in known or has_room
        }
        self._note_dates(more.keys() - known.keys())
        self._note_written(more)
        self.entrant.data = known = merge_data(known, more)
        return [key for key, value in data.items() if known.get(key) not in (None, value)]

    def record_written_once(self) -> None:
        """Store the digests of files that the bot wrote only once. A later change is the user's."""
        for key, first in self._first_written.items():
            self.entrant.written_once.pop(key, None)
            if first != ABSENT and first == self._value_now(key):
                self.entrant.written_once[key] = first

    def has_data_of(self, old: Entrant) -> bool:
        """Whether the files that `old` read are as they were, where this bot would find them."""
        read = {key: value for key, value in old.data.items() if value and is_file_key(key)}
        return all(self._value_now(key) == value for key, value in read.items())

    def names_of(self, keys: Iterable[str]) -> str:
        """Readable names of these data keys, for messages."""
        return listed(
            self._path_of(key).name
            if key.startswith("$")
            else key.removeprefix("./").replace("built-in", "Potion AI's bot")
            for key in keys
        )

    def _note_dates(self, keys: Iterable[str]) -> None:
        for key in filter(is_file_key, keys):
            if stamp := file_stamp(self._path_of(key)):
                self.entrant.modified[key] = _stored_time(stamp[1] / 1e9)

    def _note_written(self, data: Data) -> None:
        """What a program writes is only inferred, so only a Python bot's files are followed."""
        for key in () if isinstance(self.bot.source, Program) else data:
            if data[key] is None and key not in self._first_written:
                self._first_written[key] = self._value_now(key)

    def _find_new_files(self, old: Entrant) -> Iterator[Path]:
        """The files added to the bot's folder since its last game. It may open them in mid-game."""
        if not isinstance(self.bot.source, PythonFile) or self._played_until is None:
            return
        top = self._identity.folder
        for folder, inner, names in islice(os.walk(top), _MOST_FOLDERS):
            inner[:] = [
                name
                for name in inner
                if name[0] not in "._" and not is_results_folder(Path(folder, name))
            ]
            for path in (Path(folder, name) for name in names if not name.endswith(".py")):
                key = f"./{path.relative_to(top).as_posix()}"
                is_known = key in old.data and key not in old.written_once
                if not is_known and _is_newer(path, "st_ctime_ns", self._played_until):
                    yield path

    def _play_trial_game(self, rules: Rules) -> None:
        from bots.external.trial_game import identity_after_a_game  # loads the engine

        assert isinstance(self.bot.source, PythonFile)
        with contextlib.suppress(BotError):
            data = identity_after_a_game(self.bot.source, rules).data
            self._note_dates(data.keys() - self.entrant.data.keys())
            self.entrant.data = merge_data(self.entrant.data, data)

    def _assign_key(self, others: Sequence[Entrant]) -> None:
        entrant = self.entrant
        entrant.key = derive_seed(
            entrant.name, entrant.settings, entrant.code, *entrant.digests_read()
        )
        while any(other.mark == entrant.mark for other in others):
            entrant.key = derive_seed(entrant.key)

    def _path_of(self, key: str) -> Path:
        place, _, below = key.partition("/")
        named = {} if isinstance(self.bot.source, BuiltIn) else self.bot.source.named_paths
        return named.get(place, self._identity.folder) / below

    def _value_now(self, key: str) -> str:
        if is_file_key(key):
            return data_digest(self._path_of(key))
        return built_in_version(key) or ABSENT

    def _value_then(self, key: str, value: str | None) -> str | None:
        """The digest to assume for earlier games, of a file that they are not known to have read.

        Return `ABSENT` if the file is newer than those games. If the bot's unchanged code is newer
        too, the whole folder was copied, and the times prove nothing.
        """
        if value is None or self._played_until is None or not is_file_key(key):
            return value
        code = [self._identity.folder / name for name in self.entrant.files]
        path = self._path_of(key)
        path_and_links = (
            path,
            *(link for link in self._new_files if link.resolve() == path.resolve()),
        )
        # Writing a file sets the first of these times, and moving it into place only the second.
        for stat_field in ("st_mtime_ns", "st_ctime_ns"):
            is_newer = functools.partial(_is_newer, stat_field=stat_field, than=self._played_until)
            if any(map(is_newer, path_and_links)) and not any(map(is_newer, code)):
                return ABSENT
        return value

    def _describe_change(self, old: Entrant, data: Data) -> str:
        new, source = self.entrant, self.bot.source
        if old.code != new.code and old.files and (names := differing(old.files, new.files)):
            return f"{listed(names)} changed"
        if not old.has_options_of(new):
            return f"it was {quote(old.spec, 200)}, and is now {quote(new.spec, 200)}"
        if old.code == new.code:
            return f"{self.names_of(data)} changed"
        if not isinstance(source, BuiltIn):
            return "its code or the version that it states changed"
        (revision, *rest), (revision_now, *rest_now) = old.code.split("-"), new.code.split("-")
        if revision == revision_now and rest[:1] == rest_now[:1]:
            if model := source.options.get("model") or source.options.get("against"):
                return f"{Path(model).name} changed"
            return "the number of cores changed"
        if revision == revision_now and "weights" in source.options:
            return f"{Path(source.options['weights']).name} changed"
        return "an upgrade of Potion AI changed it"


def _is_newer(path: Path, stat_field: str, than: int) -> bool:
    with contextlib.suppress(OSError):
        return any(getattr(status, stat_field) > than for status in (path.lstat(), path.stat()))
    return False


def time_after(entrants: Iterable[Entrant]) -> str:
    """The current time, or just after these entrants' last game if the clock was set back."""
    latest = max((entrant.last_played for entrant in entrants), default="")
    if (now := _stored_time(time.time())) > latest:
        return now
    return _stored_time(datetime.datetime.fromisoformat(latest).timestamp() + 0.001)


def _stored_time(seconds: float) -> str:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).isoformat(timespec="microseconds")

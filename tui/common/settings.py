"""The settings, which the app remembers between runs.

The first screen waits for this module. So the file's shape is checked by hand, and filelock is
imported only to save: pydantic and filelock would each slow the start.
"""

import contextlib
import dataclasses
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from potion_ai import InputError
from potion_ai.support.files.folders import data_folder
from potion_ai.support.files.replacing import replace_text
from potion_ai.support.files.user_files import normalize_key, read_text

VERSION = 1
REMEMBERED_TOURNAMENTS = 30


@dataclass
class Settings:
    """`seats`, `rules` and `match` describe the last new game. A seat is a spec, or "person"."""

    name: str = "You"
    animations: bool = True
    has_learned: bool = False
    seats: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    tournaments: list[str] = field(default_factory=list)  # results folders, the latest first
    match: bool = False

    @classmethod
    def load(cls) -> "Settings":
        """The saved settings, or the defaults if there is no settings file."""
        path, settings = settings_file(), cls()
        if not os.path.lexists(path):
            return settings
        text = read_text(path)
        try:
            saved = json.loads(text.strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: {error}") from None
        if not isinstance(saved, dict):
            raise InputError(f"{path}: should hold a JSON object of settings")
        saved = {normalize_key(key): value for key, value in saved.items()}
        for key, default in dataclasses.asdict(settings).items():
            value = saved.get(key, default)
            items = value if isinstance(value, list) else []
            if type(value) is not type(default) or not all(isinstance(item, str) for item in items):
                raise InputError(f'{path}: "{key}" should look like {json.dumps(default)}')
            setattr(settings, key, value)
        settings.name = settings.name.strip() or cls.name
        return settings

    def change(self, **changes: Any) -> None:
        """Apply and save these changes, and keep any that other windows have saved."""
        from potion_ai.support.files.locking import locked

        vars(self).update(changes)
        path = settings_file()
        path.parent.mkdir(parents=True, exist_ok=True)
        with locked(path):
            try:
                saved = Settings.load()
            except InputError:
                saved = self
                with contextlib.suppress(OSError):
                    path.replace(path.with_suffix(".damaged"))
            if "tournaments" in changes:
                watched = dict.fromkeys([*self.tournaments[:1], *saved.tournaments])
                changes["tournaments"] = list(watched)[:REMEMBERED_TOURNAMENTS]
            dataclasses.replace(saved, **changes).save()

    def save(self) -> None:
        path = settings_file()
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_text(path, json.dumps({"version": VERSION} | dataclasses.asdict(self), indent=2))


def settings_file() -> Path:
    return data_folder() / "settings.json"


def games_folder() -> Path:
    """Where the app keeps its games, one file each."""
    return data_folder() / "games"

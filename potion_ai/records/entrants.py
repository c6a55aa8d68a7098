"""An entrant is one version of a bot in one run. This file defines when two are the same version.

A run's plan and the headers of its record file both store entrants, in the same form.
"""

import contextlib
import dataclasses
import hashlib
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PureWindowsPath
from typing import Any

from potion_ai.support.seeds import derive_seed

ABSENT = "absent"  # in place of a digest, for a file that does not exist
UNMARKED = -1  # the mark of a seat in a game that does not say which version played it

# What a bot reads beside its code, by key. A value is a digest, or None if the bot writes the file.
# `./book.txt` lies in the bot's folder, `$weights` is named by an option, and `$2` by the second
# argument of a command. Other keys are not files: `self.version`, and `built-in champion`.
Data = dict[str, str | None]

_PUBLIC_VERSION = re.compile(r"[\w.+ -]{1,40}")
_TABLES = "data", "modified", "written_once"
_DATA_IN_HEADER = 50  # a header is repeated often, and the plan has all the data


@dataclass
class Entrant:
    name: str
    spec: str = ""
    settings: str = ""  # its class or command and its options, without the folders of files
    code: str = ""  # the version of its code; empty for a person or an unknown bot
    key: int = 0  # the ids of its games are derived from this number
    files: dict[str, str] = field(default_factory=dict)  # the digests of its code, by file name
    data: Data = field(default_factory=dict)
    at_start: list[str] | None = None  # the keys of the data read while loading; None if unknown
    # The modification time of each file that the bot first read during a game.
    modified: dict[str, str] = field(default_factory=dict)
    # The digest of each file that the bot wrote once and left alone, such as default weights.
    written_once: dict[str, str] = field(default_factory=dict)
    is_named: bool = True  # False if the user gave it no name, so that its spec stands for one
    first_played: str = ""  # in UTC, as in ISO 8601; empty if unknown
    last_played: str = ""
    has_unmarked_games: bool = False  # whether a release that stored no marks played its games

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Entrant":
        """Read any release's form. A wrong shape raises `TypeError`, `ValueError` or `KeyError`."""
        if "code" not in stored:
            stored = _migrate(stored)
        entrant = cls(**{key: stored[key] for key in cls.__dataclass_fields__ if key in stored})
        texts = entrant.name, entrant.spec, entrant.settings, entrant.code
        tables: list[dict[str, Any]] = [getattr(entrant, name) for name in ("files", *_TABLES)]
        values = [value for table in tables for value in dict.values(table) if value is not None]
        values += [*texts, entrant.first_played, entrant.last_played, *(entrant.at_start or ())]
        # Importing pydantic for this would add a tenth to the time of a short tournament.
        if type(entrant.key) is not int or not all(isinstance(value, str) for value in values):
            raise TypeError("an entrant has the wrong shape")
        return entrant

    def stored(self) -> dict[str, Any]:
        return dataclasses.asdict(self) | {"version": self.version}

    @property
    def mark(self) -> int:
        """The number that a game stores for each seat, to say which entrant held it."""
        return self.key % 2**32

    @property
    def version(self) -> str:
        """The bot's declared version, if any, then a hash of its settings, code and data."""
        if not self.code:
            return ""
        parts = self.settings or self.short_spec, self.code, *self.digests_read()
        digest = hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:12]
        stated = self.data.get("self.version") or self.code.rpartition(" ")[0]
        return f"{stated} {digest}" if _PUBLIC_VERSION.fullmatch(stated) else digest

    @property
    def short_spec(self) -> str:
        """Its spec without the folders that its code lies in."""
        spec, paths = self.spec, []
        if spec[:5].lower() == "exec:":
            paths = list(self.files) or spec[5:].split()[:2]
        elif (end := spec.lower().find(".py:")) >= 0:
            paths = [spec[:end]]
        for path in paths:
            spec = spec.replace(path, PureWindowsPath(path).name)
        return spec

    def digests_read(self) -> list[str]:
        """Each piece of data that it is known to read, as `key=digest`."""
        read = {key: digest for key, digest in self.data.items() if digest not in (None, ABSENT)}
        return [f"{key}={read[key]}" for key in sorted(read)]

    def has_options_of(self, other: "Entrant") -> bool:
        is_known = bool(self.settings)
        return (is_known and self.settings == other.settings) or self.short_spec == other.short_spec

    def is_same_version_as(self, other: "Entrant") -> bool:
        """Whether both have the same code and options, and agree in the data that they read."""
        is_same_bot = self.code == other.code and self.has_options_of(other)
        return is_same_bot and not self.differing_data(other)

    def differing_data(self, other: "Entrant") -> list[str]:
        """The keys of the data in which the two differ."""
        return [
            key
            for key in self.data | other.data
            if self._contradicts(other, key) or other._contradicts(self, key)
        ]

    def with_data_of(self, other: "Entrant") -> "Entrant":
        """A copy that also has the data known to `other`, which is the same version."""
        return dataclasses.replace(
            self,
            data=merge_data(self.data, other.data),
            at_start=other.at_start if self.at_start is None else self.at_start,
            modified=other.modified | self.modified,
            written_once=other.written_once | self.written_once,
        )

    def _contradicts(self, other: "Entrant", key: str) -> bool:
        """Whether this entrant read something here that the other cannot have read."""
        if (digest := self.data.get(key)) is None:
            return False
        if key in other.data:
            return (other.data[key] or other.written_once.get(key, digest)) != digest
        if digest == ABSENT:
            return False
        if other.at_start is None:  # nothing is known of its data
            return is_file_key(key)
        if key in (self.at_start or ()):
            # The other may have read a cache that this one built from the file.
            return not any(self.data.get(cache, "") is None for cache in other.at_start)
        # A file read in mid-game conflicts only if it changed after the other's last game.
        return "" < other.last_played < self.modified.get(key, "")


def is_file_key(key: str) -> bool:
    return key.startswith((".", "$"))


def merge_data(known: Data, more: Mapping[str, str | None]) -> Data:
    """Both together. A known digest stays, unless the bot turns out to write that file."""
    return (
        known
        | {key: more[key] for key in more if key not in known}
        | {key: None for key in more if more[key] is None}
    )


def entrants_in_plan(plan: Mapping[str, Any]) -> tuple[list[Entrant], list[Entrant]]:
    """The current version of each bot of a `tournament.json`, and their earlier versions."""
    current, earlier = plan["bots"], plan.get("earlier", ())
    return list(map(Entrant.from_stored, current)), list(map(Entrant.from_stored, earlier))


def header_note(entrants: Iterable[Entrant]) -> dict[str, Any]:
    """What the header of a record file says of the bots that play the games after it."""
    brief = (
        dataclasses.asdict(entrant)
        | {key: dict(islice(getattr(entrant, key).items(), _DATA_IN_HEADER)) for key in _TABLES}
        for entrant in entrants
    )
    return {"entrants": list(brief)}


def entrants_in_header(about: Mapping[str, Any]) -> list[Entrant]:
    with contextlib.suppress(TypeError, ValueError, LookupError, AttributeError):
        if "entrants" in about:
            return list(map(Entrant.from_stored, about["entrants"]))
        specs, versions = about["tournament"]["bots"], about["tournament"].get("versions", {})
        return [
            Entrant(str(name), str(spec), code=str(versions.get(name)), is_named=name != spec)
            for name, spec in specs.items()
        ]
    return []


def _migrate(old: Mapping[str, Any]) -> dict[str, Any]:
    """Convert a bot from a plan of release 0.1, which has no `code` key."""
    settings, code = old.get("now", (old["settings"], old["version"]))
    data = {}
    if files := dict(old.get("data", {})):  # only programs had any, by the words of their commands
        words = shlex.split(settings.removeprefix("exec:").rpartition("@")[0])
        data = {f"${place}": files[word] for place, word in enumerate(words) if word in files}
    key = derive_seed(old["name"], old["settings"], old["version"])
    new = {"settings": settings, "code": code, "key": key, "data": data}
    return {**old, **new, "is_named": old["name"] != old["spec"], "has_unmarked_games": True}

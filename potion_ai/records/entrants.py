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
from pathlib import PureWindowsPath
from typing import Any

from potion_ai.support.seeds import derive_seed

ABSENT = "absent"  # in place of a digest, for a file that the bot looked for in vain
UNMARKED = -1  # the mark of a seat in a game that does not say which version played it

# What a bot reads beside its code, by key. A value is a digest, or None if the bot writes the file.
# `./book.txt` lies in the bot's folder, `$weights` is named by an option, and `$2` by the second
# argument of a command. Other keys are no files: `self.version`, and `built-in champion`.
Data = dict[str, str | None]

_PLAIN_VERSION = re.compile(r"[\w.+ -]{1,40}")


@dataclass
class Entrant:
    name: str
    spec: str = ""
    settings: str = ""  # its class or command and its options, without the folders of files
    code: str = ""  # the version of its code; empty for a person or an unknown bot
    key: int = 0  # the ids of its games follow from this number
    files: dict[str, str] = field(default_factory=dict)  # the digests of its code, by file name
    data: Data = field(default_factory=dict)
    at_start: list[str] | None = None  # the data that it reads while loading; None if unknown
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
        dates = entrant.first_played, entrant.last_played
        digests = *dict.values(entrant.files), *(each or "" for each in dict.values(entrant.data))
        "".join([*texts, *dates, *digests, *(entrant.at_start or ())])  # raises unless all is text
        if type(entrant.key) is not int:
            raise TypeError
        return entrant

    def stored(self) -> dict[str, Any]:
        return dataclasses.asdict(self) | {"version": self.version}

    @property
    def mark(self) -> int:
        """The number that a game stores for each seat, to say which entrant held it."""
        return self.key % 2**32

    @property
    def version(self) -> str:
        """A hash of all that decides its play, after the version that the bot states, if any."""
        if not self.code:
            return ""
        parts = self.settings or self.short_spec, self.code, *self.digests_read()
        digest = hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:12]
        stated = self.data.get("self.version") or self.code.rpartition(" ")[0]
        return f"{stated} {digest}" if _PLAIN_VERSION.fullmatch(stated) else digest

    @property
    def is_named(self) -> bool:
        """Whether the user gave it a name. Otherwise its spec is its name."""
        return self.name != self.spec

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

    def is_version_of(self, other: "Entrant") -> bool:
        """Whether both have the same code and options, and agree in the data that they read."""
        is_same_bot = self.code == other.code and self.has_options_of(other)
        return is_same_bot and not self.differing_data(other)

    def differing_data(self, other: "Entrant") -> list[str]:
        """The keys of the data in which the two differ.

        A file that only one of them opened in mid-game is no difference: the other's games did not
        need it.
        """
        return [
            key
            for key in self.data | other.data
            if self._contradicts(other, key) or other._contradicts(self, key)
        ]

    def _contradicts(self, other: "Entrant", key: str) -> bool:
        digest = self.data.get(key)
        if digest is None or key in other.data:
            return digest is not None and other.data[key] not in (None, digest)
        if digest == ABSENT:
            return False
        return is_file_key(key) if other.at_start is None else key in (self.at_start or ())


def is_file_key(key: str) -> bool:
    return key.startswith((".", "$"))


def merge_data(known: Data, more: Mapping[str, str | None]) -> Data:
    """Both together. A known digest stays, unless the bot turns out to write that file."""
    return dict(more) | known | {key: None for key in more if more[key] is None}


def entrants_in_plan(plan: Mapping[str, Any]) -> tuple[list[Entrant], list[Entrant]]:
    """The current version of each bot of a `tournament.json`, and their earlier versions."""
    current, earlier = plan["bots"], plan.get("earlier", ())
    return list(map(Entrant.from_stored, current)), list(map(Entrant.from_stored, earlier))


def header_note(entrants: Iterable[Entrant]) -> dict[str, Any]:
    """What the header of a record file says of the bots that play the games after it."""
    return {"entrants": [entrant.stored() for entrant in entrants]}


def entrants_in_header(about: Mapping[str, Any]) -> list[Entrant]:
    with contextlib.suppress(TypeError, ValueError, LookupError, AttributeError):
        if "entrants" in about:
            return list(map(Entrant.from_stored, about["entrants"]))
        specs, versions = about["tournament"]["bots"], about["tournament"].get("versions", {})
        return [
            Entrant(str(name), str(spec), code=str(versions.get(name)), has_unmarked_games=True)
            for name, spec in specs.items()
        ]
    return []


def _migrate(old: Mapping[str, Any]) -> dict[str, Any]:
    """Bring a bot from a plan of release 3d94091 or 5c8efc9 into today's form."""
    settings, code = old.get("now", (old["settings"], old["version"]))
    data = {}
    if files := dict(old.get("data", {})):  # only programs had any, by the words of their commands
        words = shlex.split(settings.removeprefix("exec:").rpartition("@")[0])
        data = {f"${place}": files[word] for place, word in enumerate(words) if word in files}
    key = derive_seed(old["name"], old["settings"], old["version"])
    return dict(old, settings=settings, code=code, key=key, data=data, has_unmarked_games=True)

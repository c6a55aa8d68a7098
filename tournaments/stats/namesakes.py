"""Which bot a name stands for, where the games of several tournaments are read together."""

import contextlib
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from potion_ai.errors import InputError
from potion_ai.records import GameIndex, codec, frames
from potion_ai.records.rows import Rows
from tournaments.results.plans import read_plan

_FOLDERS = re.compile(
    r"""
    ^ (?!exec:) [^=]* [\\/] (?= [^\\/]* \.py: )             # of a class's file, spaces and all
    | (?<=['"]) (?!\s) [^'"=]* [\\/]                        # between quotes
    | (?: (?<![^\s=:]) [a-z]: )? [^\s'"=:]* [\\/]           # of a word, with its drive
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Roster(NamedTuple):
    """An index's rows with a name for each version of a bot."""

    rows: Rows
    names: list[str]
    # In a tree of results folders: for a bot with several versions, each one's name and folder.
    versions: dict[str, list[tuple[str, str]]]


def tell_apart(index: GameIndex) -> Roster:
    """A bot is its name and its version, wherever its file lay.

    If a name stood for several, each is `name (file)`. In a tree, the latest has the plain name
    and the others `name (folder)`.
    """
    if not index.rows["file"].any():
        return Roster(index.rows, index.names, {})
    numbers, first_rows = np.unique(index.rows["file"], return_index=True)
    paths = dict(zip(numbers.tolist(), map(index.file_of, first_rows), strict=True))
    is_tree = any(path.parent != index.path for path in paths.values())
    # By name and identity, the latest last: where it played, as a file and its name there.
    found: defaultdict[str, dict[str, list[tuple[int, str]]]] = defaultdict(dict)
    for number, path in paths.items():
        for written, (name, identity) in _identities(path).items():
            identity += _data_of(path.parent, written) if is_tree else ""
            found[name][identity] = [*found[name].pop(identity, []), (number, written)]
    labels: dict[tuple[int, str], str] = {}
    versions = {}
    for name, identities in found.items():
        history = []
        for order, places in enumerate(identities.values(), 1):
            first = paths[places[0][0]]
            where = first.parent.relative_to(index.path).as_posix() if is_tree else first.name
            is_plain = order == len(identities) and (is_tree or order == 1)
            history.append((name if is_plain else f"{name} ({where})", where))
            labels |= dict.fromkeys(places, history[-1][0])
        if is_tree and len(history) > 1:
            versions[name] = history
    names: dict[str, int] = {}
    places_of = np.full((max(paths) + 1, len(index.names) + 1), -1, np.int32)
    places_of[:, :-1] = [names.setdefault(name, len(names)) for name in index.names]
    for (number, written), label in labels.items():
        if written in index.names:
            places_of[number, index.names.index(written)] = names.setdefault(label, len(names))
    rows = index.rows.copy()
    rows["players"] = places_of[rows["file"][:, None], rows["players"]]
    return Roster(rows, list(names), versions)


def without_folders(spec: str) -> str:
    return _FOLDERS.sub("", spec)


def _identities(path: Path) -> dict[str, tuple[str, str]]:
    """By each name in the file's header: that name, and its spec and version, less folders."""
    with contextlib.suppress(OSError, ValueError, TypeError, LookupError, AttributeError):
        with path.open("rb") as file:
            noted = codec.decode_about(frames.frame_at(file, 0) or b"")["tournament"]
        specs, versions = noted["bots"], noted.get("versions", {})
        short = {
            name: without_folders(name) if name == spec else name for name, spec in specs.items()
        }
        is_clear = len(set(short.values())) == len(short)
        return {
            name: (
                short[name] if is_clear else name,
                f"{without_folders(spec)} {versions.get(name)}",
            )
            for name, spec in specs.items()
        }
    return {}


def _data_of(folder: Path, name: str) -> str:
    """The digests of the files that a program only read there."""
    with contextlib.suppress(InputError):
        bots = (bot for bot in read_plan(folder)["bots"] if bot["name"] == name)
        return "".join(f" {each}" for bot in bots for each in bot.get("data", {}).values() if each)
    return ""

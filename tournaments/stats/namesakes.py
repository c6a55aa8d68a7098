"""Different bots under one name, in a folder that holds the files of several tournaments."""

import contextlib
from collections import defaultdict
from pathlib import Path

import numpy as np

from potion_ai.records import GameIndex, codec, frames
from potion_ai.records.rows import Rows


def tell_apart(index: GameIndex) -> tuple[Rows, list[str]]:
    """The rows and names of an index, with `name (file)` wherever a name stood for several bots."""
    if not index.rows["file"].any():
        return index.rows, index.names
    numbers, first_rows = np.unique(index.rows["file"], return_index=True)
    paths = {n: index.file_of(row) for n, row in zip(numbers, first_rows, strict=True)}
    files_of: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
    for number, path in paths.items():
        for name, identity in _identities(path).items():
            files_of[name].setdefault(identity, []).append(number)
    rows, names = index.rows.copy(), list(index.names)
    for place, name in enumerate(index.names):
        for files in files_of[name].values() if len(files_of[name]) > 1 else ():
            rows["players"][np.isin(rows["file"], files)[:, None] & (rows["players"] == place)] = (
                len(names)
            )
            names.append(f"{name} ({paths[files[0]].name})")
    return rows, names


def _identities(path: Path) -> dict[str, str]:
    """Each bot's spec and version, if the runner noted them in the file's header."""
    with contextlib.suppress(OSError, ValueError, TypeError, LookupError, AttributeError):
        with path.open("rb") as file:
            noted = codec.decode_about(frames.frame_at(file, 0) or b"")["tournament"]
        versions = noted.get("versions", {})
        return {name: f"{spec} {versions.get(name)}" for name, spec in noted["bots"].items()}
    return {}

"""Finding the saved games that can be continued.

The record modules load NumPy and msgpack. They are imported on first use, on a thread, so that the
home screen does not wait for them.
"""

import contextlib
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from potion_ai import InputError
from potion_ai.records.app_tags import AppTags
from potion_ai.support.display_text import counted
from tui.common.settings import games_folder


class Unfinished(NamedTuple):
    saved: float
    path: Path
    id: str
    summary: str

    def __str__(self) -> str:
        return f"{datetime.fromtimestamp(self.saved):%d %b %H:%M}  {self.summary}"


def find_unfinished() -> tuple[list[Unfinished], list[str]]:
    """Return the unfinished games, latest first, and a message for each unreadable file."""
    from potion_ai.records import ENDINGS, GameIndex

    if not games_folder().exists():
        return [], []
    index, found = GameIndex(games_folder()), []
    for number in (index.rows["ending"] == ENDINGS.index("unfinished")).nonzero()[0]:
        row, path = index.rows[number], index.file_of(number)
        if not _has_seed(path, int(row["offset"])):
            continue
        names = " vs ".join(index.names[player] for player in row["players"][: row["seats"]])
        summary = f"{names}, after {counted(int(row['moves']), 'move')}"
        found.append(Unfinished(path.stat().st_mtime, path, f"{row['id']:016x}", summary))
    return sorted(found, reverse=True), index.damage


def _has_seed(path: Path, offset: int) -> bool:
    """Whether a game has the seed that it needs to continue. Entered and imported games do not."""
    from potion_ai.records.codec import decode_tags
    from potion_ai.records.frames import frame_at

    with contextlib.suppress(InputError), path.open("rb") as file:
        return AppTags.read(decode_tags(frame_at(file, offset) or b"")).seed is not None
    return False

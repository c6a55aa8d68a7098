"""The saved games that can be continued."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from potion_ai.text import counted
from tui.shell.choices import ChoiceDialog
from tui.shell.settings import ENTERED, games_folder


class Unfinished(NamedTuple):
    saved: float
    path: Path
    id: str
    summary: str


def find_unfinished() -> tuple[list[Unfinished], list[str]]:
    """The games, latest first, and what is wrong with files that could not be read."""
    from potion_ai.records import ENDINGS, GameIndex

    if not games_folder().exists():
        return [], []
    index, found = GameIndex(games_folder()), []
    for number in (index.rows["ending"] == ENDINGS.index("unfinished")).nonzero()[0]:
        row, path = index.rows[number], index.file_of(number)
        if path.name.startswith(ENTERED):
            continue
        names = " vs ".join(index.names[player] for player in row["players"][: row["seats"]])
        summary = f"{names}, after {counted(int(row['moves']), 'move')}"
        found.append(Unfinished(path.stat().st_mtime, path, f"{row['id']:016x}", summary))
    return sorted(found, reverse=True), index.damage


class ContinueDialog(ChoiceDialog):
    DEFAULT_CSS = "ContinueDialog #dialog { width: 76; }"

    def __init__(self, games: list[Unfinished]) -> None:
        lines = [f"{datetime.fromtimestamp(it.saved):%d %b %H:%M}  {it.summary}" for it in games]
        super().__init__("Continue which game?", lines)

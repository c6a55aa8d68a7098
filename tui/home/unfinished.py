"""The saved games that can be continued."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from textual.app import ComposeResult
from textual.widgets import OptionList

from tui.board.words import counted
from tui.shell import Dialog, plain
from tui.shell.settings import games_folder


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
        names = " vs ".join(index.names[player] for player in row["players"][: row["seats"]])
        summary = f"{names}, after {counted(int(row['moves']), 'move')}"
        found.append(Unfinished(path.stat().st_mtime, path, f"{row['id']:016x}", summary))
    return sorted(found, reverse=True), index.damage


class ContinueDialog(Dialog[Unfinished]):
    DEFAULT_CSS = """
    ContinueDialog #dialog { width: 76; }
    ContinueDialog OptionList { max-height: 14; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self, games: list[Unfinished]) -> None:
        super().__init__("Continue which game?")
        self._games = games

    def compose_body(self) -> ComposeResult:
        lines = (
            plain(f"{datetime.fromtimestamp(game.saved):%d %b %H:%M}  {game.summary}")
            for game in self._games
        )
        yield OptionList(*lines, compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._games[event.option_index])

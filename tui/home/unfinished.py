"""Finding the saved games and matches that can be continued.

The record modules load NumPy and msgpack. They are imported on first use, on a thread, so that the
home screen does not wait for them.
"""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from potion_ai.records.places import has_records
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
    """Return the unfinished games and matches, latest first, and a message for each bad file."""
    from tournaments.practice.own_games import indexes_of

    if not has_records(games_folder()):
        return [], []
    indexes = list(indexes_of(games_folder()))
    every_tags = [[index.app_tags(row) for row in range(len(index))] for index in indexes]
    followed = {game for group in every_tags for tags in group for game in tags.match or ()}
    index, found = indexes[-1], []
    for number, (row, tags) in enumerate(zip(index.rows, every_tags[-1], strict=True)):
        game_id, path = f"{row['id']:016x}", index.file_of(number)
        is_between_games = bool(row["winners"]) and tags.has_next_game and game_id not in followed
        can_continue = tags.seed is not None or tags.is_by_message  # entered games cannot
        if not can_continue or (row["winners"] and not is_between_games):
            continue
        state = f"after {counted(int(row['moves']), 'move')}"
        if tags.match is not None:
            state = f"game {len(tags.match) + 1 + is_between_games} of {row['seats']}"
        names = " vs ".join(index.names[player] for player in row["players"][: row["seats"]])
        summary = f"{names}, {'by message, ' if tags.is_by_message else ''}{state}"
        found.append(Unfinished(path.stat().st_mtime, path, game_id, summary))
    return sorted(found, reverse=True), index.damage

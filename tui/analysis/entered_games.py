"""Saving the moves of the analysis board as games."""

import dataclasses
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from potion_ai import GameRecord, Move, Position
from potion_ai.records import save_game
from potion_ai.records.app_tags import AppTags
from tui.common.settings import games_folder


class EnteredGames:
    """The games that one board has saved. Saving again may extend a game, but never shortens it."""

    def __init__(self) -> None:
        self._games: dict[str, GameRecord] = {}  # by id

    def is_saved(self, start: Position, moves: Sequence[Move]) -> bool:
        """Whether all of these moves are saved."""
        return not moves or any(
            game.start == start and _starts_with(game.moves, moves) for game in self._games.values()
        )

    def save(
        self, positions: Sequence[Position], moves: list[Move], names: list[str]
    ) -> tuple[Path, str]:
        """Save the moves, and return the file and the game's id.

        Moves that differ from every saved game are saved as a new game.
        """
        start, end = positions[0], positions[-1]
        date = datetime.now(UTC).isoformat(timespec="seconds")
        record = GameRecord(
            secrets.token_hex(8),
            names,
            start,
            moves,
            [0.0] * len(moves),
            end.scores(),
            end.winners(),
            "finished" if end.is_over else "unfinished",
            tags=AppTags(date, [], [], None, [], "").stored(),
        )
        for game in reversed(self._games.values()):
            if game.start == start and _starts_with(game.moves, moves):
                record = dataclasses.replace(game, players=names)
                break
            if game.start == start and _starts_with(moves, game.moves):
                record = dataclasses.replace(record, id=game.id, tags=game.tags)
                break
        path = games_folder() / f"entered-{record.id}.potion"
        save_game(path, record)
        self._games[record.id] = record
        return path, record.id


def _starts_with(moves: Sequence[Move], prefix: Sequence[Move]) -> bool:
    return moves[: len(prefix)] == prefix

"""The result of `potion analyze` for the games of a file or folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bots.analysis.method import Method
from bots.analysis.saved_reviews import review_record
from bots.analysis.summary import ReviewedGame, Summary
from bots.opponents.expectations import expectations
from bots.opponents.model import PlayerModel
from potion_ai.records import GameIndex
from potion_ai.support.progress import Progress, no_progress
from tournaments.analysis.reviews.choosing import games_of, load_game, sample_rows
from tournaments.analysis.reviews.reviews import review_rows


@dataclass(frozen=True)
class ReviewSummary(Summary):
    path: Path
    total: int  # the games at `path`, reviewed or not
    damage: Sequence[str] = ()
    player: str | None = None  # if set, only this player's games and errors are shown
    model: PlayerModel | None = None  # if set, the moves that it expected are shown

    def as_dict(self) -> dict[str, Any]:
        document = super().as_dict()
        if self.model:
            by_game = {game.number: expectations(self.model, game.record) for game in self.games}
            for move in document["moves"]:
                found = by_game[move["game"]].get(move["number"])
                move["expected"] = found and found._asdict() | {"likeliest": str(found.likeliest)}
        return document


def analyze(
    index: GameIndex,
    game: int | None,
    method: Method,
    *,
    most: int,
    player: str | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> ReviewSummary:
    """Review the game with this number, or else a sample of at most `most` games."""
    damage = list(index.damage)
    player, among = games_of(index, player) if player else (None, None)
    if game is not None or len(index) < 2:
        row = index.row_of(game)
        record = load_game(index, row)
        review = review_record(record, method, jobs=jobs, progress=progress)
        games = [ReviewedGame(row + 1, record, review)]
    else:
        rows = sample_rows(index, most, among)
        games = review_rows(index, rows, method, jobs=jobs, progress=progress, damage=damage)
    return ReviewSummary(games, method, index.path, len(index), damage, player)

"""The result of `potion analyze` for one game or several: totals by player, and every move."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from bots.analysis.analyzer import Method
from bots.analysis.commentary import summarize_review
from bots.analysis.game_review import ReviewedMove
from bots.analysis.grades import Verdict, accuracy
from potion_ai.records import GameIndex
from potion_ai.support.progress import Progress, no_progress
from tournaments.analysis.reviews.choosing import games_of, load_game, sample_rows
from tournaments.analysis.reviews.reviews import ReviewedGame, review_record, review_rows
from tournaments.stats.results import share_of


@dataclass(frozen=True)
class PlayerSummary:
    """A player's totals. Loss, luck and results are means per game, in winning chances."""

    name: str
    games: int
    accuracy: float | None
    loss: float
    verdicts: Counter[Verdict]
    deal_luck: float
    draw_luck: float
    result: float | None  # the share of the win; None while no game has a result
    adjusted: float | None  # the result minus all of the luck
    par: float  # the seat's usual chances; the result is par + luck + gifts - loss + unexplained
    gifts: float  # the chances gained from the other players' moves
    unexplained: float

    @property
    def luck(self) -> float:
        return self.deal_luck + self.draw_luck


@dataclass(frozen=True)
class ReviewSummary:
    path: Path
    games: Sequence[ReviewedGame]
    total: int  # the games at `path`, reviewed or not
    method: Method
    damage: Sequence[str] = ()
    player: str | None = None  # if set, only this player's games and errors are shown

    def players(self) -> list[PlayerSummary]:
        """Summarize one game by seat, or several games by name with the most accurate first."""
        if len(self.games) == 1:
            game = self.games[0]
            return [
                _summarize(name, [(game, seat)]) for seat, name in enumerate(game.record.players)
            ]
        seats: dict[str, list[tuple[ReviewedGame, int]]] = {}
        for game in self.games:
            for seat, name in enumerate(game.record.players):
                seats.setdefault(name, []).append((game, seat))
        players = (_summarize(name, held) for name, held in seats.items())
        return sorted(players, key=lambda player: -(player.accuracy or 0))

    def to_json(self) -> dict[str, Any]:
        return {
            "effort": self.method.effort,
            "seed": self.method.seed,
            "games": [
                {
                    "game": number,
                    "id": record.id,
                    "players": record.players,
                    "ending": record.ending,
                    "story": summarize_review(review, record),
                    "chances": review.chances[0],
                }
                for number, record, review in self.games
            ],
            "players": list(map(_player_json, self.players())),
            "moves": [_move_json(game, move) for game in self.games for move in game.review.moves],
        }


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
    return ReviewSummary(index.path, games, len(index), method, damage, player)


def _summarize(name: str, seats: Sequence[tuple[ReviewedGame, int]]) -> PlayerSummary:
    parts = [game.review.player(seat) for game, seat in seats]
    shares = [share_of(game.record.winners, seat) for game, seat in seats]
    decided = [(s, part.luck) for s, part in zip(shares, parts, strict=True) if s is not None]
    return PlayerSummary(
        name,
        len(seats),
        accuracy(m.grade for game, seat in seats for m in game.review.moves if m.seat == seat),
        statistics.fmean(part.loss for part in parts),
        sum((part.verdicts for part in parts), Counter()),
        statistics.fmean(part.deal_luck for part in parts),
        statistics.fmean(part.draw_luck for part in parts),
        statistics.fmean(share for share, _ in decided) if decided else None,
        statistics.fmean(share - luck for share, luck in decided) if decided else None,
        statistics.fmean(part.par for part in parts),
        statistics.fmean(part.gifts for part in parts),
        statistics.fmean(part.unexplained for part in parts),
    )


def _player_json(player: PlayerSummary) -> dict[str, Any]:
    verdicts = {verdict: player.verdicts[verdict] for verdict in get_args(Verdict)}
    return vars(player) | {"luck": player.luck, "verdicts": verdicts}


def _move_json(game: ReviewedGame, move: ReviewedMove) -> dict[str, Any]:
    grade = move.grade
    return {
        "game": game.number,
        "number": move.number,
        "move": str(move.move),
        "seat": move.seat,
        "best": str(grade.best),
        "loss": grade.loss,
        "verdict": grade.verdict,
        "reason": grade.reason,
        "cause": grade.cause,
        "line": list(map(str, grade.line)),
        "luck": move.luck,
        "chances": game.review.chances[move.number],
    }

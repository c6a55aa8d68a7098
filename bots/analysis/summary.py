"""The reviews of one game or several as a result: totals by player, and every move."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from bots.analysis.commentary import describe_luck, summarize_review
from bots.analysis.game_review import Review, ReviewedMove
from bots.analysis.grades import accuracy
from bots.analysis.method import Method
from bots.analysis.verdicts import Verdict
from potion_ai.records.record import GameRecord, share_of


class ReviewedGame(NamedTuple):
    number: int  # among the games of its file or folder, from 1
    record: GameRecord
    review: Review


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
    par: float  # the seat's usual chances; with the other parts, it adds up to the result
    gifts: float  # the chances gained from the other players' moves
    kingmaking: float  # the part of `gifts` from moves that cost their movers nothing
    unexplained: float
    forfeit: float  # what a forfeit or a resignation added to the chances at that point

    @property
    def luck(self) -> float:
        return self.deal_luck + self.draw_luck


@dataclass(frozen=True)
class Summary:
    games: Sequence[ReviewedGame]
    method: Method

    @property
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

    def as_dict(self) -> dict[str, Any]:
        return {
            "effort": self.method.effort,
            "seed": self.method.seed,
            "games": [
                {
                    "game": number,
                    "id": record.id,
                    "players": list(record.players),
                    "ending": record.ending,
                    "story": summarize_review(review, record),
                    "chances": list(review.chances[0]),
                }
                for number, record, review in self.games
            ],
            "players": list(map(_player_json, self.players)),
            "moves": [_move_json(game, move) for game in self.games for move in game.review.moves],
        }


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
        statistics.fmean(part.kingmaking for part in parts),
        statistics.fmean(part.unexplained for part in parts),
        statistics.fmean(
            0.0 if share is None else share - game.review.chances[-1][seat]
            for share, (game, seat) in zip(shares, seats, strict=True)
        ),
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
        "luck": move.luck and list(move.luck),
        "luck_reason": describe_luck(move, game.record.players) or None,
        "luck_invited": move.luck_reason and move.luck_reason.is_invited,
        "effect": list(move.effect),
        "chances": list(game.review.chances[move.number]),
    }

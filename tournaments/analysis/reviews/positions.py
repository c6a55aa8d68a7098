"""The moves of one position, ranked by a search or by rollouts."""

from dataclasses import dataclass
from typing import Any

from bots.analysis.analyzer import Analyzer
from bots.analysis.method import Method
from bots.analysis.racing import rank_by_rollouts
from bots.opponents.best_response import create_best_response
from bots.opponents.model import PlayerModel
from potion_ai import Candidate, InputError, Position
from potion_ai.support.progress import Progress, no_progress
from potion_ai.wording import describe_line
from tournaments.reports.blocks import Paragraph, Table
from tournaments.reports.page import Report
from tournaments.stats.intervals import Z95

_SIMS_AGAINST = 20_000  # at effort 1


@dataclass(frozen=True)
class Ranking:
    position: Position
    candidates: list[Candidate]  # best first
    how: str  # the method in words, such as "by a search"

    def as_dict(self) -> dict[str, Any]:
        candidates = [
            {
                "move": str(c.move),
                "value": c.value,
                "error": c.error,
                "line": list(map(str, c.line)),
            }
            for c in self.candidates
        ]
        return {"position": str(self.position), "candidates": candidates}

    def report(self) -> Report:
        best = self.candidates[0]
        answer = f"The best move is {best.move}, with {best.value:.0%} winning chances."
        rows = [
            [
                str(c.move),
                f"{c.value:.1%}",
                f"{Z95 * c.error:.1%}",
                f"{best.value - c.value:.1%}",
                describe_line(self.position, c.line),
            ]
            for c in self.candidates
        ]
        shown = 5 if any(row[4] for row in rows) else 4
        columns = ["Move", "Chances", "±", "Loss", "Line"][:shown]
        table = Table(columns, [row[:shown] for row in rows], (0, 4))
        title = f"Seat {self.position.mover + 1} to move, {self.how}"
        return Report(title, [Paragraph(answer), table], str(self.position))


def rank_moves(
    position: Position, method: Method, jobs: int | None = None, progress: Progress = no_progress
) -> Ranking:
    if position.is_over:
        raise InputError("there is no move to rank: the game is over")
    analyzer, games = Analyzer(method), method.rollouts
    if not games:
        return Ranking(position, analyzer.candidates(position), "by the review's search")
    found = rank_by_rollouts(position, games, analyzer, jobs=jobs, progress=progress)
    return Ranking(position, found, f"by up to {games:,} games of {method.bot} for each move")


def rank_against(position: Position, method: Method, model: PlayerModel) -> Ranking:
    """Rank the moves with the model in every other seat. A line holds its likeliest replies."""
    if position.is_over:
        raise InputError("there is no move to rank: the game is over")
    sims = round(_SIMS_AGAINST * method.effort)
    found = create_best_response(method.seed, against=model, sims=sims).candidates(position)
    return Ranking(position, found, f"against a model of {model.name}")

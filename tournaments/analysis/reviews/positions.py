"""The moves of one position, ranked by a search or by rollouts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bots.analysis.analyzer import Method, lead_for
from bots.analysis.rollouts import rank_by_rollouts
from potion_ai import Candidate, InputError, Position
from potion_ai.support.progress import Progress, no_progress
from tournaments.reports.blocks import Paragraph, Table
from tournaments.reports.page import Report
from tournaments.stats.intervals import Z95


class Rollouts(NamedTuple):
    games: int
    bot: str
    jobs: int | None = None


@dataclass(frozen=True)
class Ranking:
    position: Position
    candidates: list[Candidate]  # best first
    how: str  # the method in words, such as "by a search"

    def to_json(self) -> dict[str, Any]:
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
                " ".join(map(str, c.line[1:])),
            ]
            for c in self.candidates
        ]
        shown = 5 if any(row[4] for row in rows) else 4
        columns = ["Move", "Chances", "±", "Loss", "Then"][:shown]
        table = Table(columns, [row[:shown] for row in rows], (0, 4))
        title = f"Seat {self.position.mover + 1} to move, {self.how}"
        return Report(title, [Paragraph(answer), table], str(self.position))


def rank_moves(
    position: Position,
    method: Method,
    rollouts: Rollouts | None = None,
    progress: Progress = no_progress,
) -> Ranking:
    if position.is_over:
        raise InputError("there is no move to rank: the game is over")
    if rollouts is None:
        return Ranking(position, method.analyzer().candidates(position), "by a search")
    games, bot, jobs = rollouts
    lead = lead_for(bot)
    found = rank_by_rollouts(
        position, games, bot, method.seed, lead=lead, jobs=jobs, progress=progress
    )
    return Ranking(position, found, f"by up to {games:,} games of {bot} for each move")

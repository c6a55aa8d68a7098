"""Scoring a bot on a suite of decisions, by the winning chances that its moves lose."""

import contextlib
import statistics
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any

from bots.analysis.analyzer import Analyzer
from bots.analysis.puzzles import compare_in
from bots.analysis.verdicts import BANDS
from bots.specs.parsing import parse_spec
from bots.specs.sources import BuiltIn, Source
from potion_ai import InputError, Move
from potion_ai.records.decisions import Decision
from potion_ai.support.progress import Progress, no_progress
from tournaments.reports.blocks import Block, Cell, Paragraph, Table
from tournaments.reports.formatting import percent
from tournaments.running.self_play import hosted

_SHOWN = 10  # the most errors that are listed


@dataclass(frozen=True)
class Answer:
    decision: Decision
    move: Move
    best: Move
    loss: float
    is_sound: bool
    loss_before: float | None  # that of the error that the decision was made from


@dataclass(frozen=True)
class SuiteScore:
    bot: str
    answers: Sequence[Answer]

    @property
    def loss(self) -> float:
        return statistics.fmean(answer.loss for answer in self.answers)

    @property
    def loss_before(self) -> float | None:
        """The mean loss of the errors that the suite was made from, if all are known."""
        losses = [it.loss_before for it in self.answers if it.loss_before is not None]
        return statistics.fmean(losses) if len(losses) == len(self.answers) else None

    def as_dict(self) -> dict[str, Any]:
        answers = [
            {
                "position": str(a.decision.position),
                "move": str(a.move),
                "best": str(a.best),
                "loss": a.loss,
            }
            for a in self.answers
        ]
        sound = sum(answer.is_sound for answer in self.answers)
        losses = {"loss": self.loss, "loss_before": self.loss_before}
        return {"bot": self.bot, "sound": sound, **losses, "answers": answers}

    def blocks(self) -> list[Block]:
        wrong = sorted((a for a in self.answers if not a.is_sound), key=lambda a: -a.loss)
        before = self.loss_before
        was = "" if before is None else f"; the errors that made the suite lost {percent(before)}"
        answer = (
            f"{self.bot} is sound in {len(self.answers) - len(wrong)} of {len(self.answers)} "
            f"positions, and loses {percent(self.loss)} a position{was}."
        )
        rows: list[list[str | Cell]] = []
        for error in wrong[:_SHOWN]:
            where = Cell(error.decision.source or str(error.decision.position), "muted")
            rows.append([str(error.move), str(error.best), percent(error.loss), where])
        table = Table(["Its move", "Best", "Loss", "Position"], rows, (0, 1, 3))
        return [Paragraph(answer), table] if rows else [Paragraph(answer)]


def score_suite(
    spec: str,
    decisions: Sequence[Decision],
    seconds: float | None = None,
    progress: Progress = no_progress,
) -> SuiteScore:
    """Ask the bot for a move in each position. The analyzer supplies any missing move values."""
    if not decisions:
        raise InputError("the suite has no position")
    bot, analyzer, answers = parse_spec(spec), Analyzer(), list[Answer]()
    with contextlib.closing(_moves(bot.source, decisions, seconds)) as moves:
        for decision, move in zip(decisions, moves, strict=True):
            progress(len(answers), len(decisions))
            found, played = compare_in(decision, move, analyzer), decision.played
            before = compare_in(decision, played, analyzer).loss if played else None
            is_sound = found.verdict not in BANDS
            answers.append(Answer(decision, move, found.best.move, found.loss, is_sound, before))
    return SuiteScore(bot.name, answers)


def _moves(
    source: Source, decisions: Sequence[Decision], seconds: float | None
) -> Generator[Move, None, None]:
    """Yield the bot's move in each position. Each position starts a new game for the bot."""
    with hosted([source], seconds) as hosts:
        bot = source.build(0) if isinstance(source, BuiltIn) else hosts.seat([0])[0]
        for number, decision in enumerate(decisions):
            bot.new_game(number)
            yield bot.choose(decision.position)

"""A tuning run as tables."""

from collections.abc import Iterable

from potion_ai.support.display_text import counted
from tournaments.reports.blocks import Block, Heading, Paragraph, Table
from tournaments.reports.figures import percent, with_margin
from tournaments.tuning.search import Trial, Tuning

_SHOWN = 10


def tuning_blocks(tuning: Tuning) -> list[Block]:
    winner = tuning.winner
    lead = f"{with_margin(winner.elo, '{:+z.0f}')} Elo against {tuning.baseline}"
    if tuning.is_confirmed:
        verdict = Paragraph(f"Confirmed: {winner.spec} is {lead}.", "good")
    else:
        verdict = Paragraph(f"Not confirmed: {winner.spec} is {lead}, which shows no gain.", "bad")
    return [
        Heading(f"The best of {counted(len(tuning.trials), 'trial')}"),
        _table(tuning.trials, "These were picked for their scores, so they are too high."),
        Heading("Final"),
        _table(tuning.finals),
        Heading("The winner on fresh deals"),
        _table([winner]),
        verdict,
    ]


def _table(trials: Iterable[Trial], note: str = "") -> Table:
    rows = [
        [t.spec, f"{t.games:,}", percent(t.score), with_margin(t.elo, "{:+z.0f}"), str(t.forfeits)]
        for t in sorted(trials, key=lambda trial: -trial.score)[:_SHOWN]
    ]
    return Table(["Bot", "Games", "Score", "Elo", "Forfeits"], rows, note=note)

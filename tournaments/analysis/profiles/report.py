"""A profile as tables and plots, for the terminal, the app and the HTML report alike."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from potion_ai.records.public import public_name
from potion_ai.support.display_text import counted
from tournaments.analysis.profiles.counts import Example
from tournaments.analysis.profiles.figures import Figure
from tournaments.analysis.profiles.losses import CauseLoss
from tournaments.analysis.profiles.profile import PastGame, Profile
from tournaments.analysis.reviews.report import replay_command
from tournaments.analysis.scouting.report import describe_trap, scouting_blocks
from tournaments.reports.blocks import (
    Block,
    Board,
    Cell,
    Code,
    Heading,
    IntervalPlot,
    Line,
    LinePlot,
    Paragraph,
    Table,
    Variation,
)
from tournaments.reports.formatting import percent, span_of, whole_percent
from tournaments.reports.page import Report
from tournaments.stats.intervals import Estimate

_LATEST_GAMES = 10
_CAUSES_WITH_ADVICE = 3
_LEGEND = (
    "In brackets: 95% intervals. The field is everybody else in these games; ▲ and ▼ mark figures "
    "that clearly differ from it."
)


def profile_report(profile: Profile) -> Report:
    blocks = [
        *_summary_blocks(profile),
        *history_blocks(profile.history),
        Heading("Figures"),
        *figure_blocks(profile),
    ]
    about = f"{profile.path}: {describe_sample(profile)}"
    return Report(f"Profile of {profile.name}", blocks, about, profile.path)


def describe_sample(profile: Profile) -> str:
    left_out = (
        f"; {profile.left_out:,} of other versions, or of others with this name, are left out"
    )
    others = left_out if profile.left_out else ""
    if profile.aided:
        others += f"; {profile.aided:,} with hints, undo, the tutor or the lesson are left out"
    if profile.counted < profile.games:
        others += f"; the figures are from a sample of {profile.counted:,}"
    return f"{counted(profile.games, 'game')}, {profile.reviewed:,} reviewed{others}"


def figure_blocks(profile: Profile) -> Iterator[Block]:
    yield from (Paragraph(fault, "bad") for fault in profile.damage)
    yield Paragraph(_LEGEND, "muted")
    for heading, figures in profile.groups().items():
        rows: list[list[str | Cell]] = [
            [f.label, f.describe(f.own()), f.direction, Cell(f.describe(f.field()), "muted")]
            for f in figures
        ]
        yield Heading(heading)
        yield Table(["", public_name(profile.name)[:20], "", "Field"], rows)
        if len(shares := [figure for figure in figures if figure.is_share]) > 2:
            yield _plot(heading, profile.name, shares)


def history_blocks(history: Sequence[PastGame]) -> Iterator[Block]:
    if not history:
        return
    yield Heading("Over time")
    rated = [(n, game.rating) for n, game in enumerate(history, 1) if game.rating]
    if rated:
        lines = [
            Line(label, [(n, getattr(rating, part)) for n, rating in rated])
            for label, part in (("rating", "value"), ("95% low", "low"), ("95% high", "high"))
        ]
        yield LinePlot("Rating", lines, "Games played", "{:.0f}")
    accuracy = [(n, at.accuracy) for n, at in enumerate(history, 1) if at.accuracy is not None]
    if accuracy:
        yield LinePlot("Accuracy", [Line("accuracy", accuracy)], "Games played", "{:.0%}", (0, 1))
    yield Table(
        ["Game", "Date", "Against", "Result", "Accuracy", "Rating"],
        [_history_row(game) for game in history[-_LATEST_GAMES:]],
        (1, 2, 3),
        "Only games against the app's levels, without undo, hints or the tutor, move the rating.",
    )


def _losses(losses: Sequence[CauseLoss]) -> list[Block]:
    def shown(estimate: Estimate | None) -> str:
        if estimate is None or math.isinf(estimate.high):
            return percent(estimate.value) if estimate else "–"
        return f"{percent(estimate.value)} ({percent(estimate.low)} to {percent(estimate.high)})"

    rows: list[list[str | Cell]] = []
    for loss in losses:
        cause = Cell(loss.words, "" if loss.advice else "muted")
        rows.append([cause, shown(loss.own), Cell(shown(loss.field), "muted")])
    note = "The winning chances lost per reviewed game. In brackets: 95% intervals."
    table = Table(["Cause", "Player", "Field"], rows, note=note)
    return [Heading("Lost winning chances, by cause"), table] if losses else []


class Finding(NamedTuple):
    """Some paragraphs, with the moves that show what they say."""

    blocks: list[Block]
    examples: Sequence[Board]


def findings(profile: Profile) -> Iterator[Finding]:
    """The head of a profile: the style and how to beat it, the losses, and the weaknesses."""

    def boards(examples: Sequence[Example]) -> list[Board]:
        places = dict.fromkeys((at.game, at.move) for at in examples)
        return [profile.boards[game].at(move) for game, move in places]

    yield Finding(list(scouting_blocks(profile.scouting)), ())
    for number, trap in enumerate(profile.scouting.traps if profile.scouting else ()):
        text, heading = describe_trap(trap, profile.name), [] if number else [Heading("Traps")]
        board = profile.boards[trap.game].at(trap.move, text, Variation("The trap", trap.line))
        yield Finding([*heading, Paragraph(text)], [board])
    yield Finding([Heading("Summary"), Paragraph(profile.conclusion), *_losses(profile.losses)], ())
    named = [loss for loss in profile.losses if loss.is_named and profile.has_enough_games]
    for number, loss in enumerate(named[:_CAUSES_WITH_ADVICE]):
        title = f"{loss.words[0].upper()}{loss.words[1:]}: {percent(loss.own.value)} a game"
        heading = [] if number else [Heading("What to work on")]
        lead = Paragraph(title, "bad" if loss.is_worse_than_field else "")
        yield Finding([*heading, lead, Paragraph(loss.advice)], boards(loss.examples))
    for number, weakness in enumerate(profile.weaknesses):
        heading = [] if number else [Heading("Weaknesses")]
        blocks: list[Block] = [*heading, Paragraph(weakness.title, "bad")]
        yield Finding([*blocks, Paragraph(weakness.evidence)], boards(weakness.examples))


def _summary_blocks(profile: Profile) -> Iterator[Block]:
    for blocks, boards in findings(profile):
        yield from blocks
        if boards:
            commands = (f"  {replay_command(profile.path, at.number, at.move)}" for at in boards)
            rows = [[Cell(f"game {at.number}, move {at.move}", board=at)] for at in boards]
            yield Code("\n".join(commands), public=Table(["Examples"], rows))


def _plot(title: str, name: str, figures: Sequence[Figure]) -> IntervalPlot:
    spans = [
        span_of("" if side else figure.label, estimate, side)
        for figure in figures
        for side, estimate in enumerate((figure.own(), figure.field()))
        if estimate
    ]
    return IntervalPlot(title, spans, style="{:.0%}", legend=(name, "field"))


def _history_row(game: PastGame) -> list[str]:
    rating = game.rating
    result = {None: "unfinished", 0.0: "lost", 1.0: "won"}.get(game.result, "shared")
    return [
        *(str(game.number or "deleted"), game.date[:10], ", ".join(game.opponents), result),
        whole_percent(game.accuracy),
        f"{rating.value:.0f} ± {rating.margin:.0f}" if rating else "–",
    ]

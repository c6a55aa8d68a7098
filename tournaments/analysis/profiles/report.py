"""A profile as tables and plots, for the terminal, the app and the HTML report alike."""

import math
from collections.abc import Iterator, Sequence

from potion_ai.records.public import public_name
from potion_ai.support.display_text import counted
from tournaments.analysis.profiles.counts import Example
from tournaments.analysis.profiles.figures import Figure
from tournaments.analysis.profiles.losses import CauseLoss
from tournaments.analysis.profiles.profile import PastGame, Profile
from tournaments.analysis.reviews.report import replay_command
from tournaments.reports.blocks import (
    Block,
    Cell,
    Code,
    Heading,
    IntervalPlot,
    Line,
    LinePlot,
    Paragraph,
    Table,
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


def loss_blocks(losses: Sequence[CauseLoss]) -> list[Block]:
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


def advice_with_examples(profile: Profile) -> Iterator[tuple[list[Block], Sequence[Example]]]:
    """Yield advice with its example moves: first on the costliest causes, then on habits."""
    for loss in profile.losses[:_CAUSES_WITH_ADVICE]:
        if loss.advice:
            cause = loss.words[0].upper() + loss.words[1:]
            title = f"{cause}: {percent(loss.own.value)} a game"
            yield [Paragraph(title, "bad"), Paragraph(f"To fix it: {loss.advice}")], loss.examples
    for weakness in profile.weaknesses:
        text = f"{weakness.evidence}\nTo beat it: {weakness.advice}"
        yield [Paragraph(weakness.title, "bad"), Paragraph(text)], weakness.examples


def _summary_blocks(profile: Profile) -> Iterator[Block]:
    yield Paragraph(profile.conclusion)
    yield from loss_blocks(profile.losses)
    if advice := list(advice_with_examples(profile)):
        yield Heading("Weaknesses")
    for blocks, examples in advice:
        yield from blocks
        commands = (replay_command(profile.path, at.game, at.move) for at in examples)
        boards = (profile.boards[at.game].at(at.move) for at in examples)
        rows = [[Cell(f"game {board.number}, move {board.move}", board=board)] for board in boards]
        lines = "\n".join(f"  {command}" for command in commands)
        if examples:
            yield Code(lines, public=Table(["Examples"], rows))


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

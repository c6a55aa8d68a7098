"""`potion analyze` and `potion profile`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from potion_ai.errors import InputError
from potion_ai.text import printable
from tournaments.studies.defaults import REVIEWED_GAMES
from tui.cli.options import AsJson, GameNumber, Html, Jobs, Seed
from tui.cli.output import compile_kernels, console, print_json, progress_line, tell
from tui.cli.records import Games

if TYPE_CHECKING:
    from tournaments.reports.page import Report

Effort = Annotated[float, typer.Option(metavar="X", help="Search X times as long as usual.")]


def analyze(
    path: Games,
    game: GameNumber = None,
    reviews: Annotated[
        int, typer.Option(min=1, metavar="N", help="Without --game, review at most N games.")
    ] = REVIEWED_GAMES,
    effort: Effort = 1.0,
    seed: Seed = None,
    jobs: Jobs = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print every move as CSV.")] = False,
    html: Html = None,
) -> None:
    """Grade every move of a game, and tell luck from skill.

    Of several games, and without --game, it sums up a sample and lists the costliest errors.

    \b
    Examples:
      potion analyze results/night --game 12
      potion analyze results/night --html review.html
    """
    if as_json and as_csv:
        raise InputError("choose one of --json and --csv")
    from potion_ai.records import GameIndex

    index = GameIndex(path)
    index.row_of(game or 1)  # a wrong number is refused before any compile
    from tournaments.studies.review import report, summary
    from tournaments.studies.review.method import Method

    method = Method(effort, seed or 0)
    compile_kernels()
    with progress_line("Reviewing") as progress:
        found = summary.analyze(index, game, method, most=reviews, jobs=jobs, progress=progress)
    if html:
        tell(f"Report: {report.review_report(found).write(html)}")
    for fault in found.damage if as_json or as_csv else ():
        tell(f"warning: {fault}")
    if as_json:
        print_json(found.to_json())
    elif as_csv:
        sys.stdout.buffer.write(report.review_csv(found).encode())
    else:
        _print(report.review_report(found, in_full=False))


def profile(
    path: Games,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A bot or a person in those games.")],
    reviews: Annotated[
        int, typer.Option(min=0, metavar="N", help="Review at most N games for the error rates.")
    ] = REVIEWED_GAMES,
    effort: Effort = 1.0,
    seed: Seed = None,
    jobs: Jobs = None,
    as_json: AsJson = False,
    html: Html = None,
) -> None:
    """Show how a player plays, and how to beat them.

    \b
    Example: potion profile results/night greedy --html greedy.html
    """
    from potion_ai.records import GameIndex
    from tournaments.studies.profiles.profile import build_profile
    from tournaments.studies.profiles.report import profile_report
    from tournaments.studies.review.method import Method

    index, method = GameIndex(path), Method(effort, seed or 0)
    compile_kernels()
    with progress_line("Counting, then reviewing") as progress:
        found = build_profile(
            index, name, method, reviews=reviews, jobs=jobs, counting=progress, reviewing=progress
        )
    if html:
        tell(f"Report: {profile_report(found).write(html)}")
    if as_json:
        for fault in found.damage:
            tell(f"warning: {fault}")
        print_json(found.to_json())
    else:
        _print(profile_report(found))


def _print(report: "Report") -> None:
    from tui.blocks import render_blocks

    out = console()
    out.print(printable(report.title), style="bold")
    out.print(printable(report.subtitle), style="dim", end="\n\n")
    out.print(render_blocks(report.blocks))

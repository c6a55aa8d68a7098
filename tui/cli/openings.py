"""`potion openings`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tournaments.studies.defaults import OPENINGS_BOT, OPENINGS_GAMES
from tui.cli.options import Jobs, RuleFlags, Seed, rules_from
from tui.cli.output import compile_kernels, progress_line, tell


def openings(
    count: Annotated[int, typer.Option(metavar="N", help="Positions in the suite.")] = 100,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write there, not to standard output.")
    ] = None,
    rule: RuleFlags = None,
    bot: Annotated[
        str, typer.Option(metavar="SPEC", help="The built-in bot that tries the openings.")
    ] = OPENINGS_BOT,
    games: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="N", help="Games from each, at the least.")
    ] = OPENINGS_GAMES,
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Make an opening suite in which no seat starts ahead.

    \b
    Example:
      potion openings --count 200 --rule collision --out even.txt
      potion tournament mcts greedy --rule collision --openings even.txt
    """
    from tournaments.planning.suites import format_openings
    from tournaments.reports.figures import with_margin
    from tournaments.reports.text import check_place, write_file
    from tournaments.studies.openings import make_suite

    rules = rules_from(rule)
    if out:
        check_place(out)
    compile_kernels()
    with progress_line("Trying openings") as report:
        suite = make_suite(
            rules, count, bot=bot, games=games, seed=seed or 0, jobs=jobs, progress=report
        )
    about = (
        f"{count:,} even openings for {rules}: --bot {bot} --games {games} --seed {seed or 0}\n"
        f"Wins by seat, as dealt: {', '.join(map(with_margin, suite.seats_as_dealt))}\n"
        f"From these, in fresh games: {', '.join(map(with_margin, suite.seats))}"
    )
    text = format_openings(suite.openings, about)
    if out:
        write_file(out, text)
    else:
        sys.stdout.buffer.write(text.encode())
    tell(about)

"""`potion openings`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from potion_ai.support.files.outputs import check_output, write_output
from tournaments.planning.defaults import OPENINGS_BOT, OPENINGS_GAMES
from tui.cli.options import Force, Jobs, RuleFlags, Seed, rules_from
from tui.cli.output import compile_kernels, progress_line, tell


def openings(
    count: Annotated[int, typer.Option(metavar="N", help="Positions in the suite.")] = 100,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write to FILE instead of standard output.")
    ] = None,
    rule: RuleFlags = None,
    bot: Annotated[
        str, typer.Option(metavar="SPEC", help="The built-in bot that tests the openings.")
    ] = OPENINGS_BOT,
    games: Annotated[
        int,
        typer.Option(
            min=1, max=10_000, metavar="N", help="Test each opening with N games or more."
        ),
    ] = OPENINGS_GAMES,
    seed: Seed = None,
    jobs: Jobs = None,
    force: Force = False,
) -> None:
    """Make an opening suite in which no seat starts ahead.

    \b
    Example:
      potion openings --count 200 --rule collision --out even.txt
      potion tournament mcts greedy --rule collision --openings even.txt
    """
    from tournaments.openings import OPENINGS, describe_suite, format_suite, make_suite

    rules = rules_from(rule)
    if out:
        check_output(out, OPENINGS.objection, force)
    compile_kernels()
    with progress_line("Trying openings") as report:
        suite = make_suite(
            rules, count, bot=bot, games=games, seed=seed or 0, jobs=jobs, progress=report
        )
    about = describe_suite(suite, rules, bot, games, seed or 0)
    text = format_suite(suite, about)
    if out:
        write_output(out, text, OPENINGS.objection, force)
    else:
        sys.stdout.buffer.write(text.encode())
    tell(about)

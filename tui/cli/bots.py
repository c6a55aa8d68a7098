"""`potion bots` and `potion bench`."""

from dataclasses import asdict
from typing import Annotated

import typer

from tui.cli.options import AsJson
from tui.cli.output import compile_kernels, print_blocks, print_json


def bots(as_json: AsJson = False) -> None:
    """List the built-in bots, their options, and the levels.

    A spec is KIND:KEY=VALUE,..., with an optional name in front, as in fast=mcts:sims=100.

    Example: potion bots --json
    """
    from importlib.metadata import entry_points

    from bots.specs.kinds import KINDS, LEVELS
    from bots.specs.sources import ENTRY_POINTS
    from tournaments.reports.blocks import Block, Heading, Paragraph, Table

    installed = sorted(point.name for point in entry_points(group=ENTRY_POINTS))
    if as_json:
        kinds = [
            {
                "kind": name,
                "about": kind.summary,
                "budget": kind.budget,
                "options": {
                    key: {"about": option.help, "values": option.allowed}
                    for key, option in kind.options.items()
                },
            }
            for name, kind in KINDS.items()
        ]
        levels = [level._asdict() for level in LEVELS]
        print_json({"bots": kinds, "levels": levels, "installed": installed})
        return
    summaries = [
        [name, kind.summary, ",".join(f"{key}={value}" for key, value in kind.budget.items())]
        for name, kind in KINDS.items()
    ]
    options = [
        [name, key, option.allowed, option.help]
        for name, kind in KINDS.items()
        for key, option in kind.options.items()
    ]
    ladder = [[level.name, level.spec, str(level.rating), level.about] for level in LEVELS]
    blocks: list[Block] = [
        Heading("Bots"),
        Table(["Kind", "Plays", "Default budget"], summaries, (0, 1, 2)),
        Heading("Options, as in mcts:sims=100"),
        Table(["Kind", "Option", "Values", "Meaning"], options, (0, 1, 2, 3)),
        Heading("Levels"),
        Table(["Level", "Spec", "Rating", ""], ladder, (0, 1, 3)),
        Heading("Others"),
        Paragraph(f"From installed packages: {', '.join(installed) or 'none'}."),
        Paragraph("Your own: my_bot.py:MyBot, or exec:./my-program."),
    ]
    print_blocks(blocks)


def bench(
    quick: Annotated[
        bool, typer.Option("--quick", help="Do 5% of the work. The signature differs.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure the engine and the searches on one core.

    The signature is a checksum of the searches' results. It changes only when a search behaves
    differently.

    \b
    Example:
      potion bench --json
    """
    from bots.bench import run_bench

    compile_kernels()
    figures = asdict(run_bench(0.05 if quick else 1.0))
    if as_json:
        print_json(figures)
        return
    for name, value in figures.items():
        shown = value if isinstance(value, str) else f"{value:,.{0 if value > 999 else 1}f}"
        print(f"{name.replace('_', ' '):32}{shown:>14}")

"""`potion train`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from potion_ai.support.display_text import printable
from tui.cli.options import Force, Jobs, RuleFlags, Seed, rules_from
from tui.cli.output import compile_kernels, progress_line, tell


def train(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The weights file.")] = Path(
        "champion.npz"
    ),
    rule: RuleFlags = None,
    rounds: Annotated[
        int, typer.Option(min=1, max=100_000, metavar="N", help="Rounds of self-play and fitting.")
    ] = 100,
    positions: Annotated[
        int, typer.Option(min=512, max=1 << 20, metavar="N", help="Positions in each round.")
    ] = 65536,
    varied: Annotated[
        bool, typer.Option("--varied", help="Also play under `fair` and under random rules.")
    ] = False,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE", help="Start from these weights, or `champion`."),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    force: Force = False,
) -> None:
    """Train a champion, for any house rules or deck.

    After Ctrl-C, the same command resumes from the last round. The file keeps one network for each
    number of players. Replacing a network needs --from or --force. Needs the `train` extra.

    \b
    Example:
      potion train --rule deck=my-deck.toml --rule players=3 --out mine.npz
      potion play champion:weights=mine.npz greedy --rule deck=my-deck.toml
    """
    from bots.evaluation.weights import SHIPPED
    from bots.training import course

    weights = None if start is None else SHIPPED if start.lower() == "champion" else Path(start)
    plan = course.Course(rules_from(rule), rounds, positions, varied, seed or 0, weights)
    compile_kernels()
    with progress_line("Training") as report:

        def show(done: course.Round) -> None:
            report(done.number, rounds)
            if done.games and (not sys.stderr.isatty() or done.number % 10 == 0):
                tell(f"round {done.number}/{rounds}: {done.games:,} games, error {done.error:.3f}")

        try:
            course.train(plan, out, jobs=jobs, report=show, force=force)
        except KeyboardInterrupt:
            tell("Stopped. The same command resumes from the last finished round.")
            raise
    print(printable(f"Saved {out}. Its spec is champion:weights={out}"))

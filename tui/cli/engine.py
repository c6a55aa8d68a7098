"""`potion bench` and `potion train`."""

from pathlib import Path
from typing import Annotated

import typer

from potion_ai.support.display_text import printable
from tui.cli.options import AsJson, Force, Jobs, RuleFlags, Seed, rules_from
from tui.cli.output import compile_kernels, print_json, progress_line, tell


def bench(
    quick: Annotated[
        bool, typer.Option("--quick", help="A twentieth of the work, with a signature of its own.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Measure the engine and the searches on one core.

    The signature changes only when a search behaves differently.

    \b
    Example:
      potion bench --json
    """
    from dataclasses import asdict

    from bots.bench import run_bench

    compile_kernels()
    figures = asdict(run_bench(0.05 if quick else 1.0))
    if as_json:
        print_json(figures)
        return
    for name, value in figures.items():
        shown = value if isinstance(value, str) else f"{value:,.{0 if value > 999 else 1}f}"
        print(f"{name.replace('_', ' '):32}{shown:>14}")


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
        typer.Option(
            "--from", metavar="FILE", help="Go on from these weights, or from `champion`'s."
        ),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    force: Force = False,
) -> None:
    """Train a champion, for any house rules or deck.

    After Ctrl-C, the same command goes on from its last round. The file keeps one network for each
    number of players, and only --from or --force replaces one. Needs the `train` extra.

    \b
    Example:
      potion train --rule deck=my-deck.toml --rule players=3 --out mine.npz
      potion play champion:weights=mine.npz greedy --rule deck=my-deck.toml
    """
    import sys

    from bots.evaluation.weights import SHIPPED
    from bots.training import course

    weights = None if start is None else SHIPPED if start.lower() == "champion" else Path(start)
    plan = course.Course(rules_from(rule), rounds, positions, varied, seed or 0, weights)
    with progress_line("Training") as report:

        def show(done: course.Round) -> None:
            report(done.number, rounds)
            if done.games and (not sys.stderr.isatty() or done.number % 10 == 0):
                tell(f"round {done.number}/{rounds}: {done.games:,} games, error {done.error:.3f}")

        try:
            course.train(plan, out, jobs=jobs, report=show, force=force)
        except KeyboardInterrupt:
            tell("Stopped. The same command goes on from the last finished round.")
            raise
    print(printable(f"Saved {out}. Its spec is champion:weights={out}"))

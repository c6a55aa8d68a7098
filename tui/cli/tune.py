"""`potion tune`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tournaments.planning.defaults import CONFIRMING_DEALS, TUNING_DEALS, TUNING_TRIALS
from tui.cli.options import AsJson, Jobs, RuleFlags, Seed, rules_from
from tui.cli.output import compile_kernels, print_blocks, print_json, progress_line, tell


def _count(help: str, most: int) -> Any:
    return typer.Option(min=1, max=most, metavar="N", help=help)


def tune(
    bot: Annotated[str, typer.Argument(metavar="SPEC", help="The bot, with its fixed options.")],
    param: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=VALUES]",
            help="An option to tune, over LOW..HIGH or A,B,C. May be repeated.  "
            "[default: all options of a built-in bot except its budget]",
        ),
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="SPEC", help="The baseline.  [default: the bot untuned]")
    ] = None,
    trials: Annotated[int, _count("Settings to try.", 10_000)] = TUNING_TRIALS,
    deals: Annotated[int, _count("Deals for each trial.", 1_000_000)] = TUNING_DEALS,
    confirm: Annotated[int, _count("Fresh deals for the winner.", 1_000_000)] = CONFIRMING_DEALS,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where the matches go.  [default: in your data folder]"),
    ] = None,
    rule: RuleFlags = None,
    seed: Seed = None,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Tune a bot's options with Optuna, and test the winner on fresh deals.

    Needs the `tune` extra. After Ctrl-C the same command resumes.

    \b
    Examples:
      potion tune mcts:sims=200 --param exploration=0.1..2
      potion tune my_bot.py:MyBot --param greed=0.0..2.0 --param style=bold,calm
    """
    from tournaments.tuning import search

    with progress_line("Playing deals") as report:
        tuning = search.tune(
            bot,
            param or (),
            against=against,
            rules=rules_from(rule),
            trials=trials,
            deals=deals,
            confirm=confirm,
            seed=seed or 0,
            out=out,
            jobs=jobs,
            progress=report,
            prepare=compile_kernels,
        )
    if as_json:
        print_json(tuning.as_dict())
    else:
        print_blocks(search.tuning_blocks(tuning))
    tell(f"Results: {tuning.folder}")

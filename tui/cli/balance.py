"""`potion balance`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tournaments.planning.defaults import (
    BALANCE_BOT,
    BALANCE_DEALS,
    REBALANCING_BOT,
    REBALANCING_JUDGE,
)
from tui.cli.options import AsJson, Force, Html, Jobs, RuleFlags, Seed
from tui.cli.output import compile_kernels, console, print_json, progress_line, tell

if TYPE_CHECKING:
    from potion_ai import Rules
    from tournaments.reports.page import Report


def balance(
    rule_sets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RULES]...",
            help="A file of house rules, a deck file, a ready one, or KEY=VALUE,KEY=VALUE. "
            "KEY=3,4,5 sweeps the values.",
        ),
    ] = None,
    rule: RuleFlags = None,
    bot: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC",
            help=f"The bot in every seat.  [default: {BALANCE_BOT}; to mend, {REBALANCING_BOT}]",
        ),
    ] = None,
    deals: Annotated[
        int, typer.Option(metavar="N", help="Deals for each rule set.")
    ] = BALANCE_DEALS,
    budgets: Annotated[
        str,
        typer.Option(
            metavar="N,N", help="Also show the champion's strength with so many simulations."
        ),
    ] = "",
    mend: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Search for small changes that make it fair, and write them there."
        ),
    ] = None,
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC",
            help=f"The stronger bot that finishes a mending.  [default: {REBALANCING_JUDGE}]",
        ),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    html: Html = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Find out by self-play whether a deck or a house rule is fair, and mend it.

    Rule sets are shown side by side, and --rule applies to all. The games are kept, so a second
    look is instant, more deals play only what is new, and after Ctrl-C the same command goes on.

    \b
    Examples:
      potion balance my_deck.csv --rule players=3
      potion balance standard collision --budgets 10,100 --html balance.html
      potion balance hand_size=3,4,5 --bot my_bot.py:MyBot
      potion balance my_deck.csv --rule players=2,3,4 --mend mended.toml
    """
    from potion_ai.errors import InputError
    from potion_ai.support.files.outputs import check_outputs
    from tournaments.balance.rebalancing.report import files_for
    from tournaments.balance.rule_sets import read_rule_sets
    from tournaments.reports.page import PAGE

    chosen = read_rule_sets(rule_sets or (), rule or ())
    common: dict[str, Any] = {"deals": deals, "seed": seed or 0, "jobs": jobs}
    if mend and budgets:
        raise InputError("--budgets belongs to a study: give it the file that --mend has written")
    if judge is not None and not mend:
        raise InputError("--judge is for --mend; --bot chooses who plays a study")
    check_outputs((html, PAGE.objection), *(files_for(mend) if mend else ()), force=force)
    if mend:
        bots = {"bot": bot or REBALANCING_BOT, "judge": judge or REBALANCING_JUDGE}
        report, document = _mend(chosen, mend, force, **bots, **common)
    else:
        report, document = _study(chosen, budgets, bot=bot or BALANCE_BOT, **common)
    if as_json:
        print_json(document)
    else:
        from tournaments.reports.blocks import Paragraph
        from tui.report_blocks import render_blocks

        intro = [] if mend else [Paragraph(report.subtitle)]
        console().print(render_blocks([*intro, *report.blocks]))
    if html:
        tell(f"Report: {report.write(html, force)}")


def _study(
    chosen: list[tuple[str, "Rules"]], budgets: str, **options: Any
) -> tuple["Report", dict[str, Any]]:
    from bots.specs.kinds import KINDS
    from potion_ai.support.typed_input import normalize_input
    from tournaments.balance.report import balance_report
    from tournaments.balance.study import study_balance

    sims = KINDS["champion"].options["sims"]
    numbers = {
        int(sims.parse("a budget", word)) for word in normalize_input(budgets).split(",") if word
    }
    with progress_line("Playing games") as progress:
        study = study_balance(
            chosen, budgets=list(numbers), progress=progress, prepare=compile_kernels, **options
        )
    return balance_report(study), study.to_json()


def _mend(
    chosen: list[tuple[str, "Rules"]], path: Path, force: bool, **options: Any
) -> tuple["Report", dict[str, Any]]:
    from tournaments.balance.rebalancing import report, search

    compile_kernels()
    try:
        mending = search.rebalance([rules for _, rules in chosen], stage=progress_line, **options)
    except KeyboardInterrupt:
        tell("Stopped. The same command goes on from here.")
        raise
    files = " and ".join(map(str, report.write_rules(mending, path, force)))
    tell(f"Wrote {files}. Play it with --rule {path}")
    return report.rebalancing_report(mending), report.rebalancing_json(mending)

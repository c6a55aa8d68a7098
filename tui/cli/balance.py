"""`potion balance`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from potion_ai.errors import InputError
from potion_ai.support.files.outputs import check_outputs
from potion_ai.support.typed_input import normalize_input
from tournaments.planning.defaults import (
    BALANCE_BOT,
    BALANCE_DEALS,
    REBALANCING_BOT,
    REBALANCING_JUDGE,
)
from tui.cli.options import AsJson, Force, Html, Jobs, RuleFlags, Seed
from tui.cli.output import compile_kernels, print_blocks, print_json, progress_line, tell


def balance(
    rule_sets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RULES]...",
            help="A file of house rules, a deck file, a built-in name, or KEY=VALUE,KEY=VALUE. "
            "KEY=3,4,5 sweeps the values.",
        ),
    ] = None,
    rule: RuleFlags = None,
    bot: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC",
            help=f"The bot in every seat.  [default: {BALANCE_BOT}; for --mend, {REBALANCING_BOT}]",
        ),
    ] = None,
    deals: Annotated[
        int, typer.Option(metavar="N", help="Deals for each rule set.")
    ] = BALANCE_DEALS,
    budgets: Annotated[
        str,
        typer.Option(
            metavar="N,N", help="Also show the champion's strength at these simulation counts."
        ),
    ] = "",
    mend: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Rebalance: find small changes that make the rules fair, and write them to FILE.",
        ),
    ] = None,
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC",
            help=f"The stronger bot that finishes rebalancing.  [default: {REBALANCING_JUDGE}]",
        ),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    html: Html = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Find out by self-play whether a deck or a house rule is fair, and rebalance it.

    Rule sets are shown side by side, and --rule applies to all of them. Games are cached: repeating
    a study is instant, more deals play only the new games, and the same command resumes after
    Ctrl-C.

    \b
    Examples:
      potion balance my_deck.csv --rule players=3
      potion balance standard collision --budgets 10,100 --html balance.html
      potion balance hand_size=3,4,5 --bot my_bot.py:MyBot
      potion balance my_deck.csv --rule players=2,3,4 --mend balanced.toml
    """
    from bots.specs.kinds import KINDS
    from tournaments.balance.rebalancing import search
    from tournaments.balance.rebalancing.report import files_for, rebalancing_report, write_rules
    from tournaments.balance.report import balance_report
    from tournaments.balance.rule_sets import read_rule_sets
    from tournaments.balance.study import study_balance
    from tournaments.reports.blocks import Paragraph
    from tournaments.reports.page import PAGE

    chosen = read_rule_sets(rule_sets or (), rule or ())
    options: dict[str, Any] = {"deals": deals, "seed": seed or 0, "jobs": jobs}
    if mend and budgets:
        raise InputError("--budgets cannot go with --mend: study the written file afterwards")
    if judge is not None and not mend:
        raise InputError("--judge is for --mend; --bot chooses the bot of a study")
    check_outputs((html, PAGE.objection), *(files_for(mend) if mend else ()), force=force)
    if mend:
        options |= {"bot": bot or REBALANCING_BOT, "judge": judge or REBALANCING_JUDGE}
        tables = [rules for _, rules in chosen]
        compile_kernels()
        try:
            result = search.rebalance(tables, stage=progress_line, **options)
        except KeyboardInterrupt:
            tell("Stopped. The same command resumes.")
            raise
        files = " and ".join(map(str, write_rules(result, mend, force)))
        tell(f"Wrote {files}. Play it with --rule {mend}")
        report, document = rebalancing_report(result), result.as_dict()
    else:
        sims, words = KINDS["champion"].options["sims"], normalize_input(budgets).split(",")
        numbers = {int(sims.parse("a budget", word)) for word in words if word}
        options |= {"bot": bot or BALANCE_BOT, "budgets": list(numbers)}
        with progress_line("Playing games") as progress:
            study = study_balance(chosen, progress=progress, prepare=compile_kernels, **options)
        report, document = balance_report(study), study.as_dict()
    if as_json:
        print_json(document)
    else:
        intro = [] if mend else [Paragraph(report.subtitle)]
        print_blocks([*intro, *report.blocks])
    if html:
        tell(f"Report: {report.write(html, force)}")

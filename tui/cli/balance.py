"""`potion balance`."""

from typing import Annotated

import typer

from tournaments.studies.defaults import BALANCE_BOT, BALANCE_DEALS
from tui.cli.options import AsJson, Html, Jobs, RuleFlags, Seed, rules_from
from tui.cli.output import compile_kernels, console, print_json, progress_line, tell


def balance(
    rule_sets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RULES [RULES]]",
            help="A file of house rules, a deck file, a ready one, or KEY=VALUE,KEY=VALUE.",
        ),
    ] = None,
    rule: RuleFlags = None,
    bot: Annotated[
        str, typer.Option(metavar="SPEC", help="The built-in bot that plays every seat.")
    ] = BALANCE_BOT,
    deals: Annotated[
        int, typer.Option(metavar="N", help="Deals for each rule set.")
    ] = BALANCE_DEALS,
    seed: Seed = None,
    jobs: Jobs = None,
    html: Html = None,
    as_json: AsJson = False,
) -> None:
    """Find out by self-play whether a deck or a house rule is fair.

    Two rule sets are shown side by side, and --rule applies to both. The games are kept, so a
    second look is instant and more deals play only what is new.

    \b
    Examples:
      potion balance my_deck.toml --rule players=3
      potion balance standard collision --html balance.html
      potion balance standard hand_size=3,depth=6
    """
    from tournaments.studies.balance.report import balance_blocks, balance_report, describe_study
    from tournaments.studies.balance.rule_sets import read_rule_set
    from tournaments.studies.balance.study import study_balance

    common = rule or []
    chosen = list(map(read_rule_set, rule_sets or ())) or [
        ("house rules" if rule else "standard", [])
    ]
    with progress_line("Playing deals") as report:
        study = study_balance(
            [(name, rules_from([*flags, *common])) for name, flags in chosen],
            bot=bot,
            deals=deals,
            seed=seed or 0,
            jobs=jobs,
            progress=report,
            prepare=compile_kernels,
        )
    if as_json:
        print_json(study.to_json())
    else:
        from tournaments.reports.blocks import Paragraph
        from tui.blocks import render_blocks

        console().print(render_blocks([Paragraph(describe_study(study)), *balance_blocks(study)]))
    if html:
        tell(f"Report: {balance_report(study).write(html)}")

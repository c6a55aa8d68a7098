"""Flags that several commands share, so that they agree in name and meaning."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from potion_ai import Rules


Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write an HTML report there.")]
Force = Annotated[
    bool, typer.Option("--force", help="Replace an output file even if it holds your own work.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=256, metavar="N", help="Worker processes.  [default: one per core]"),
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same result.")]
GameNumber = Annotated[
    int | None, typer.Option("--game", min=1, metavar="N", help="Which game, counted from 1.")
]
RuleFlags = Annotated[
    list[str] | None,
    typer.Option(
        "--rule", metavar="KEY=VALUE", help="A house rule, or a file of them. May be repeated."
    ),
]


def rules_from(flags: list[str] | None, base: dict[str, Any] | None = None) -> "Rules":
    """Apply `--rule` flags to the rules in `base`. A later flag overrides an earlier one."""
    from potion_ai.rules import house_rules

    return house_rules.rules_from(flags, base)

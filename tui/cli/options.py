"""Flags that several commands share, so that they agree in name and meaning."""

from typing import TYPE_CHECKING, Annotated

import typer

from potion_ai.errors import RulesError, quote

if TYPE_CHECKING:
    from potion_ai import Rules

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


def rules_from(flags: list[str] | None, base: "Rules | None" = None) -> "Rules":
    """The rules that `--rule` flags make of `base`; a later flag overrides an earlier one."""
    from potion_ai import Rules
    from potion_ai.folders import find_file
    from potion_ai.user_files import plain_key

    settings: dict[str, object] = dict(base.differences() if base else {})
    for flag in flags or []:
        key, is_pair, value = flag.partition("=")
        if is_pair:
            settings[plain_key(key)] = value.strip()
        elif flag.lower().endswith(".toml") or find_file(flag, "rules").suffix == ".toml":
            settings |= Rules.load(flag).differences()
        else:
            raise RulesError(f"--rule takes KEY=VALUE or a file of house rules, not {quote(flag)}")
    return Rules.from_settings(settings)

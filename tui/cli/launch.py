"""Starting the terminal app: `potion` without a command, and `potion watch`."""

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from potion_ai.errors import InputError
from potion_ai.support.progress import showing_waits

if TYPE_CHECKING:
    from textual.screen import Screen

    from tui.navigation import MakeScreen


def run_app(first_screen: "Screen[Any] | MakeScreen | None" = None) -> None:
    """Run the app until it is closed. `first_screen` is called once the engine is compiled."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the app needs a terminal; `potion --help` lists the other commands")
    from tui.app import PotionApp

    app = PotionApp(first_screen)
    with showing_waits(None):  # a progress line would be drawn over the app
        app.run()
    gc.freeze()  # otherwise the exit waits while Python collects Numba's objects
    if app.return_code:
        raise typer.Exit(app.return_code)


def home(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print(f"potion {metadata.version('potion-ai')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        run_app()


def watch(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="A results folder.  [default: choose from a list]"),
    ] = None,
) -> None:
    """Watch a tournament as it runs, or look at one that has ended.

    \b
    Example:
      potion watch results/night
    """
    from tui.common import destinations
    from tui.navigation import screen_for

    run_app(screen_for(destinations.Watch(folder) if folder else destinations.Tournaments()))

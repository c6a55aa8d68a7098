"""`potion watch`."""

from pathlib import Path
from typing import Annotated

import typer

from tui.cli.launch import run_app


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

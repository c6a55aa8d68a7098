"""Starting the terminal app from a command."""

import gc
import sys
from typing import TYPE_CHECKING, Any

import typer

from potion_ai.errors import InputError

if TYPE_CHECKING:
    from textual.screen import Screen

    from tui.navigation import MakeScreen


def run_app(first_screen: "Screen[Any] | MakeScreen | None" = None) -> None:
    """Run the app until it is closed. `first_screen` is called once the engine is compiled."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the app needs a terminal; `potion --help` lists the other commands")
    from tui.app import PotionApp

    app = PotionApp(first_screen)
    app.run()
    gc.freeze()  # or the prompt would wait while Python collects all of Numba's objects
    if app.return_code:
        raise typer.Exit(app.return_code)

"""Starting the terminal app: `potion` without a command, `potion watch` and `potion play`."""

import contextlib
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from potion_ai.errors import InputError
from potion_ai.support.progress import showing_waits
from tui.cli.options import RuleFlags, Seed, rules_from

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


def play(
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BOT]...",
            help="Your opponents: levels such as beginner, or bot specs. To list every seat in "
            "order, write person for each human. friend plays by message.  "
            "[default: those of your last game]",
        ),
    ] = None,
    seat: Annotated[
        int | None, typer.Option(min=1, max=4, metavar="N", help="Your seat; 1 moves first.")
    ] = None,
    rule: RuleFlags = None,
    seed: Seed = None,
    position: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Start from this position.")
    ] = None,
    move_timeout: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help="How long your own bot may think.")
    ] = 30,
) -> None:
    """Play one game in the terminal. Without arguments, repeat your last table or match.

    \b
    Examples:
      potion play beginner
      potion play mcts:sims=1000 my_bot.py:MyBot --seat 2 --rule explosions=collision
      potion play Ada=person Grace=person
    """
    from potion_ai.notation.positions import read_layout, rules_for_position
    from potion_ai.rules.house_rules import players_in
    from tui.common.settings import Settings
    from tui.play.players import default_seats, names_files, seat_players, table_for

    try:
        settings = Settings.load()
    except InputError:
        settings = Settings()  # the app reports the error
    is_repeat = not (bots or rule or position or seat) and seed is None
    flags = rule or []
    if not (bots or rule or position):
        flags = [*settings.rules, f"players={len(default_seats(settings))}"]
    if position:
        size: int | None = read_layout(position, rules_for_position(position, flags))[1].players
    else:
        size = players_in(flags)
    seats = table_for(bots or default_seats(settings), size, seat)
    players, rules = seat_players(seats, settings.name), rules_from(flags, {"players": len(seats)})

    def first_screen() -> "Screen[Any]":
        """Runs after the app has opened and the engine is compiled."""
        from potion_ai import Position
        from tui.navigation import play_screen
        from tui.play.live_game import LiveGame

        live = LiveGame.begin(players, Position.parse(position, rules) if position else rules, seed)
        live.match = [] if is_repeat and (settings.match or not settings.seats) else None
        live.move_timeout = move_timeout
        # The next run may start in another folder, where a file's name means something else.
        if (bots or rule) and not (position or live.is_by_message or any(map(names_files, seats))):
            kept = [_with_full_path(it) for it in flags if not it.lower().startswith("players=")]
            with contextlib.suppress(InputError, OSError):
                Settings.load().change(seats=seats, rules=kept, match=False)
        return play_screen(live)

    run_app(first_screen)


def _with_full_path(flag: str) -> str:
    """Make the file of a `--rule` flag absolute, as in `mine.toml` or `deck=mine.toml`."""
    key, equals, value = ("", "", flag) if os.path.isfile(flag) else flag.partition("=")  # noqa: PTH113
    return f"{key}{equals}{Path(value).absolute()}" if os.path.isfile(value) else flag  # noqa: PTH113

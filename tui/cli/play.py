"""`potion play`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from potion_ai.errors import InputError
from tui.cli.launch import run_app
from tui.cli.options import RuleFlags, Seed, rules_from

if TYPE_CHECKING:
    from textual.screen import Screen


def play(
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[BOT]...",
            help="Your opponents: levels such as beginner, or bot specs. To list every seat in "
            "order, write person for each human.  [default: the players of the app's last game]",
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
    """Play a game in the terminal.

    \b
    Examples:
      potion play beginner
      potion play mcts:sims=1000 my_bot.py:MyBot --seat 2 --rule explosions=collision
      potion play Ada=person Grace=person
    """
    from potion_ai.notation.positions import read_layout, rules_for_position
    from potion_ai.rules.house_rules import players_in
    from tui.common.settings import Settings
    from tui.play.players import default_seats, seat_players, table_for

    try:
        settings = Settings.load()
    except InputError:
        settings = Settings()  # the app reports the error
    flags = rule if bots or rule or position else settings.rules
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
        live.move_timeout = move_timeout
        return play_screen(live)

    run_app(first_screen)

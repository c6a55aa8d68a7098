import pytest

from potion_ai import Position, Rules, read_games
from tui.play.live_game import LiveGame
from tui.play.players import seat_players
from tui.play.screen import PlayScreen


@pytest.fixture
def table():
    """`table("person", "greedy")` is a first screen for `start_app`."""

    def first_screen(*seats, seed=7, position=None, move_timeout=60, **house_rules):
        def make():
            rules = Rules(players=len(seats), **house_rules)
            start = Position.parse(position, rules) if position else rules
            live = LiveGame.begin(seat_players(seats, "You"), start, seed)
            live.move_timeout = move_timeout
            return PlayScreen(live)

        return make

    return first_screen


@pytest.fixture
def saved(home):
    """The saved games, read afresh."""
    return lambda: list(read_games(home / "games")) if (home / "games").exists() else []


@pytest.fixture
def play(run_potion, monkeypatch):
    """`play(*arguments)` gives the game that `potion play` would open."""

    def start(*arguments):
        screens = []
        monkeypatch.setattr("tui.cli.launch.run_app", screens.append)
        status, _, complaint = run_potion("play", *arguments)
        assert not status, complaint
        return screens[0]().live

    return start

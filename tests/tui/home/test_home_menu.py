import subprocess
import sys

import pytest

from potion_ai import Rules
from tui.home.screen import HomeScreen
from tui.play.live_game import LiveGame
from tui.play.players import seat_players
from tui.replay.list_screen import GameListScreen
from tui.watch.list_screen import TournamentsScreen


async def test_every_entry_leads_to_its_screen_and_back(start_app):
    async with start_app() as user:
        await user.press("g")
        await user.sees("There are no saved games yet")
        live = LiveGame.begin(seat_players(["person", "greedy"], "You"), Rules(), 1)
        live.play(live.position.legal_moves()[0], 0)
        live.save()
        for key, screen in {"g": GameListScreen, "t": TournamentsScreen}.items():
            await user.press(key)
            await user.reaches(screen)
            await user.press("escape")
            await user.reaches(HomeScreen)
        await user.sees("▶ c  Continue        You vs greedy, after 1 move")
        await user.press("b")
        await user.sees("Is it fair?")


def test_the_home_screen_does_not_wait_for_the_engine():
    code = """
import sys, tui.app, tui.home.screen
print({"numba", "numpy", "scipy"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "needs a terminal"),
        (["play", "gredy"], 'did you mean "greedy"'),
        (["play", "greedy", "--position", "RB/GY"], "is not a position"),
        (["play", "greedy", "random", "--rule", "Players=2"], "do not fit a table of 2"),
        (["watch", "nowhere"], "no such folder"),
        (["watch", "."], "not a results folder"),
    ],
)
def test_bad_arguments_are_refused_before_the_app_opens(arguments, cause, monkeypatch, capsys):
    from tui.cli import main

    monkeypatch.setattr(sys, "argv", ["potion", *arguments])
    with pytest.raises(SystemExit) as stopped:
        main()
    assert stopped.value.code == 2
    assert cause in capsys.readouterr().err

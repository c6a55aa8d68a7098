import subprocess
import sys
from datetime import date

import pytest

from potion_ai import Rules
from tournaments.practice.puzzles import daily_puzzle
from tui.home.screen import HomeScreen
from tui.play.live_game import LiveGame
from tui.play.players import seat_players
from tui.replay.list_screen import GameListScreen
from tui.watch.forms import NewTournamentDialog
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


@pytest.mark.slow
async def test_the_daily_puzzle_is_solved_and_home_says_so(start_app):
    puzzle = daily_puzzle(date.today())
    async with start_app() as user:
        await user.sees("Today's is waiting")
        await user.press("d")
        assert await user.is_asked() == puzzle.position
        await user.type_move(max(puzzle.values, key=puzzle.values.get))
        await user.sees("Solved:")
        assert "better line" not in user.text
        await user.press("enter")
        await user.reaches(HomeScreen)
        await user.sees("Solved today · streak: 1 day")


async def test_the_tournament_form_names_levels_and_points_out_twins(start_app):
    async with start_app(NewTournamentDialog()) as user:
        await user.sees("Alchemist")
        user.screen.query_one("#bots").text = "Brewer\nBeginner\ngreedy\nmcts:si"
        await user.sees("Brewer and greedy are the same bot.")

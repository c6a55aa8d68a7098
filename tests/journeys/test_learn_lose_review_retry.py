"""A newcomer types `potion`, learns the game, loses to a bot, and retries the mistakes."""

import pytest
from textual.widgets import Input, Select

from bots import create_bot
from bots.specs.kinds import LEVELS
from potion_ai import read_games
from tests.support.app import play_without_brewing
from tui.home.screen import HomeScreen
from tui.play.new_game import NewGameDialog
from tui.play.result_dialogs import ResultDialog
from tui.play.screen import PlayScreen
from tui.profile.screen import ProfileScreen
from tui.puzzles.screen import PuzzleScreen
from tui.review.screen import ReviewScreen


@pytest.mark.slow
async def test_learn_lose_review_and_retry(start_app, home):
    async with start_app() as user:
        await user.sees("▶ l  Learn")
        await user.press("enter")
        await user.sees("a2c2 and press Enter")
        await user.type_move("a2c2")
        await user.sees("got 4 red")
        await user.press("enter")
        await user.sees("gave you a white marble")
        await user.press("enter")
        await user.sees("Your cards.")
        await user.play_to_the_end(create_bot("greedy", 1).choose)
        await user.reaches(ResultDialog)
        assert "That is the whole game" in user.text

        await user.press("f")
        form = await user.reaches(NewGameDialog)
        await user.sees("Fair rules: only marbles that slide together")
        await user.press("f")
        form.query_one("#seat-2 Select", Select).value = LEVELS[2].name
        form.query_one("#seed", Input).value = "4"
        await user.press("g")
        await user.until(lambda: isinstance(user.screen, PlayScreen) and "move 1" in user.text)
        await user.play_to_the_end(play_without_brewing)
        await user.sees(f"{LEVELS[2].name} wins")

        await user.press("enter")
        screen = await user.reaches(ReviewScreen)
        await user.until(lambda: screen.review)
        mistakes = [move for move in screen.review.errors() if move.seat == 0]
        assert mistakes
        await user.press("r")
        puzzles = await user.reaches(PuzzleScreen)
        for mistake in mistakes:
            await user.is_asked()
            await user.type_move(mistake.grade.best)
            await user.sees("Solved")
            await user.press("enter")
        await user.reaches(ReviewScreen)
        assert sum(puzzles.solved.values()) == len(mistakes)

        for behind in (PlayScreen, HomeScreen):
            await user.press("escape")
            await user.reaches(behind)
        await user.press("o")
        profile = await user.reaches(ProfileScreen)
        await user.until(lambda: profile.profile)

    games = {"lesson" in game.tags["aids"]: game for game in read_games(home / "games")}
    assert games[True].ending == "finished"
    assert (games[False].players[0], games[False].winners) == ("You", [1])

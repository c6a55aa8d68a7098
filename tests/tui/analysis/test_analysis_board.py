import pytest

from potion_ai import Position, read_games
from tui.analysis.screen import AnalysisScreen
from tui.board.view import EditTarget
from tui.review.screen import ReviewScreen

START = Position.parse("RB/R/BY/GP/YP 26,27 R:1,22:29,30:0 -:23,24:-:0 1 take")


async def click(user, area, **options):
    await user.click(user.screen.board, offset=tuple(map(int, area.center)), **options)
    await user.pause()


@pytest.mark.slow
async def test_a_position_is_set_up_by_pointing_and_by_name_and_its_best_move_shows(start_app):
    async with start_app(lambda: AnalysisScreen(START), size=(120, 36)) as user:
        screen = await user.reaches(AnalysisScreen)
        await user.press("s")
        edit_targets = screen.board._canvas.edit_targets
        await click(user, edit_targets[EditTarget("place", 4, 0)])  # yellow to purple
        await click(user, edit_targets[EditTarget("place", 2, 1)], button=3)
        await click(user, edit_targets[EditTarget("marble", 1, 5)])
        await click(user, screen.board._canvas.targets[26])
        await user.press(*"tide ton", "enter")
        await user.reaches(AnalysisScreen)
        assert str(screen.position) == "RB/R/B/GP/PP 2,27 R:1,22:29,30:0 W:23,24:-:0 1 take"
        await user.until(
            lambda: screen.best_moves.candidates and screen.best_moves.candidates[0].value == 1
        )
        await user.press(*"uuuu")
        assert screen.position == START


@pytest.mark.slow
async def test_a_game_from_a_table_is_entered_with_its_draws_and_reviewed(start_app, home):
    start = Position.parse("B/B/RY/RP/YP 26,27 -:21,22:-:0 R:1,24:29,30:0 1 take")
    async with start_app(lambda: AnalysisScreen(start)) as user:
        await user.type_move("a1b1")
        await user.sees("8 marbles as letters")
        await user.press(*"gygy", "enter")
        await user.sees("✗")
        await user.press(*"pbpb", "enter")
        await user.reaches(AnalysisScreen)
        for move in ("c1d1", "brew1"):
            await user.type_move(move)
        await user.press("v")
        await user.reaches(ReviewScreen)
        await user.sees("Summed over")
        await user.press("escape", "escape")
        await user.sees("No unfinished game")
    (game,) = read_games(home / "games")
    assert " ".join(map(str, game.moves)) == "a1b1 end:GYGYPBPB:- c1d1 brew1"


async def test_a_smaller_table_takes_the_cursor_along(start_app):
    async with start_app(lambda: AnalysisScreen(None), rules=["tracks=2"]) as user:
        screen = await user.reaches(AnalysisScreen)
        await user.press("left", "n")
        await user.sees("New position")
        await user.press("enter")
        await user.reaches(AnalysisScreen)
        await user.press("backspace")
        assert list(map(len, screen.position.tracks)) == [3, 4]

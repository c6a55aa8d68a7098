"""No key loses entered moves, a saved game, a result, a comment or a setting."""

import asyncio

import pytest

from bots.specs.kinds import LEVELS
from potion_ai import Game, InputError, Rules, read_games
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import Forfeit, GameIndex, Place
from potion_ai.text_format.transfer import export_game, import_games
from tournaments.practice.puzzles import rated_puzzles
from tui.analysis.screen import AnalysisScreen
from tui.common.dialogs import ConfirmLoss
from tui.common.settings import Settings
from tui.common.settings_dialog import SettingsDialog
from tui.home.screen import HomeScreen
from tui.home.unfinished import find_unfinished
from tui.play.live_game import LiveGame
from tui.play.players import seat_players
from tui.play.result_dialogs import ResultDialog
from tui.play.screen import PlayScreen
from tui.puzzles import screen as puzzles
from tui.replay.comment_dialog import CommentDialog
from tui.replay.screen import ReplayScreen
from tui.review.screen import ReviewScreen

START = Game(seed=1).position


async def enter(user, count, choice=0):
    """Enter moves on the analysis board until it has `count`, leaving the draws to chance."""
    screen = await user.reaches(AnalysisScreen)
    while len(screen.moves) < count:
        before = screen.position
        await user.type_move(before.legal_moves()[choice])
        await user.until(lambda before=before: screen.position != before or not screen.is_active)
        if not screen.is_active:
            await user.press("ctrl+s")
            await user.reaches(AnalysisScreen)
    return list(screen.moves)


async def review_and_return(user):
    await user.press("v")
    notebook = (await user.reaches(ReviewScreen)).notebook
    await user.press("escape")
    await user.reaches(AnalysisScreen)
    return notebook


def begun(moves, seats=("person", "person")):
    live = LiveGame.begin(seat_players(seats, "You"), Rules(potions_to_end=1))
    play(live, moves)
    return live


def play(live, moves, choice=0):
    while len(live.game.moves) < moves and not live.is_over:
        live.play(live.position.legal_moves()[choice], 0)
    live.save()


def games(home):
    return {game.id: game for game in read_games(home / "games")}


@pytest.mark.slow
async def test_another_line_on_the_board_leaves_the_saved_game_whole(start_app, home):
    async with start_app(lambda: AnalysisScreen(START)) as user:
        await enter(user, 2)
        await review_and_return(user)
        first = await enter(user, 6)
        (await review_and_return(user)).comment(Place(5), "Here it turned")
        while len(user.screen.moves) > 2:
            await user.press("u")
        await review_and_return(user)
        assert [game.moves for game in games(home).values()] == [first]
        second = await enter(user, 3, choice=-1)
        await review_and_return(user)
        await user.press("escape")
        await user.reaches(HomeScreen)
    long, short = sorted(games(home).values(), key=lambda game: -len(game.moves))
    assert (long.moves, [note.move for note in long.notes]) == (first, [5])
    assert (short.moves, short.notes) == (second, [])


@pytest.mark.parametrize(
    "keys",
    [["q"], ["escape"], ["ctrl+q", "ctrl+q"], ["ctrl+c"], ["s", "t", "escape"], ["s", "t", "q"]],
    ids=" ".join,
)
@pytest.mark.slow
async def test_every_way_out_of_the_board_asks_first(start_app, keys):
    async with start_app(lambda: AnalysisScreen(START)) as user:
        moves = await enter(user, 1)
        await user.press(*keys)
        await user.reaches(ConfirmLoss)
        await user.press("enter")
        screen = await user.reaches(AnalysisScreen)
        if "t" in keys:
            await user.press("u")
        assert screen.moves == moves


@pytest.mark.slow
async def test_a_yes_leaves_the_board(start_app):
    async with start_app(lambda: AnalysisScreen(START)) as user:
        await enter(user, 1)
        await user.press("escape")
        await user.reaches(ConfirmLoss)
        await user.press("y")
        await user.reaches(HomeScreen)


@pytest.mark.slow
async def test_quitting_asks_about_a_board_under_a_dialog_and_obeys_a_yes(start_app):
    async with start_app(lambda: AnalysisScreen(START)) as user:
        await enter(user, 1)
        await user.press("n")
        await user.sees("New position")
        await user.press("ctrl+c")
        await user.reaches(ConfirmLoss)
        await user.press("y")
        await user.until(lambda: user.app.return_code == 130)


@pytest.mark.slow
async def test_quitting_asks_about_a_comment_that_is_being_written(start_app):
    live = begun(2)
    async with start_app(lambda: ReplayScreen(live.path, live.id)) as user:
        await user.press("c")
        await user.reaches(CommentDialog)
        await user.press(*"Hm", "ctrl+c")
        await user.sees("The comment is not saved")
        await user.press("n")
        await user.reaches(CommentDialog)
        await user.press("ctrl+s")
        await user.reaches(ReplayScreen)
        await user.press("ctrl+q")
        await user.until(lambda: user.app.return_code == 0)
    assert [note.text for note in next(read_games(live.path)).notes] == ["Hm"]


@pytest.mark.parametrize("is_resigned", [False, True])
@pytest.mark.slow
async def test_the_result_of_a_rated_game_stands(start_app, home, is_resigned):
    live = begun(4 if is_resigned else 999, ("person", LEVELS[0].name))
    if is_resigned:
        live.forfeit = Forfeit(0, "resigned")
        live.save()
    before = games(home)
    async with start_app(lambda: PlayScreen(live)) as user:
        await user.sees("This game was rated")
        await user.reaches(ResultDialog)
        await user.press("escape")
        await user.reaches(PlayScreen)
        await user.press("u")
        assert live.is_over
    assert games(home) == before
    assert (before[live.id].tags["aids"], bool(before[live.id].winners)) == ([], True)


def test_undo_after_an_unrated_game_goes_on_in_a_new_game(home):
    live = begun(999)
    finished = games(home)[live.id]
    assert live.can_undo
    live.undo()
    live.save()
    assert games(home)[finished.id] == finished
    assert games(home)[live.id].ending == "unfinished"


def test_undo_leaves_a_comment_on_its_move(home):
    live = begun(4)
    Notebook(GameIndex(live.path), 0).comment(Place(3), "Greedy")
    play(live, 6)
    noted = games(home)[live.id]
    while len(live.game.moves) > 2:
        live.undo()
    play(live, 4, choice=-1)
    assert (games(home)[noted.id], games(home)[live.id].notes) == (noted, [])


def test_a_comment_on_a_move_that_another_window_took_back_is_refused():
    live = begun(3)
    notebook = Notebook(GameIndex(live.path), 0)
    live.undo()
    play(live, 3, choice=-1)
    with pytest.raises(InputError, match="taken back in another window"):
        notebook.comment(Place(3), "Greedy")


def test_two_windows_never_overwrite_each_others_moves(home):
    one = begun(2)
    other = LiveGame.load(one.path, one.id)
    play(one, 4)
    with pytest.raises(InputError, match="changed in another window"):
        other.claim()
    play(other, 3, choice=-1)
    for window in one, other:
        assert games(home)[window.id].moves == list(window.game.moves)


def test_an_imported_game_without_a_seed_is_not_offered_to_continue(home, make_record):
    live = begun(2)
    export_game(make_record(stop_after=3), home / "friend.txt")
    import_games(home / "friend.txt", home / "games")
    assert [game.id for game in find_unfinished()[0]] == [live.id]


@pytest.mark.slow
async def test_leaving_a_game_that_the_disk_refuses_asks_first(start_app, home):
    (home / "games").write_text("a file in the folder's place")
    live = LiveGame.begin(seat_players(["person", "person"], "You"), Rules(), 1)
    async with start_app(lambda: PlayScreen(live)) as user:
        await user.type_move((await user.is_asked()).legal_moves()[0])
        await user.sees("The game is not saved")
        await user.is_asked()
        await user.press("escape")
        await user.reaches(ConfirmLoss)
        await user.press("n")
        await user.reaches(PlayScreen)
        (home / "games").unlink()
        await user.press("escape")
        await user.reaches(HomeScreen)
    assert games(home)[live.id].moves == list(live.game.moves)


@pytest.mark.slow
async def test_going_on_at_once_does_not_lose_the_answer_to_a_puzzle(start_app, monkeypatch):
    think, may_answer, tries = puzzles.think, asyncio.Event(), []

    async def held_back(*work):
        await may_answer.wait()
        return await think(*work)

    monkeypatch.setattr(puzzles, "think", held_back)
    first, second = rated_puzzles()[:2]
    screen = puzzles.PuzzleScreen("Two", [first, second], lambda *args: tries.append(args) or "")
    async with start_app(lambda: screen) as user:
        await user.type_move(max(first.values, key=first.values.get))
        await user.sees("Checking")
        await user.press("n", "i")
        may_answer.set()
        await user.sees("Solved")
        await user.press("n")
        assert await user.is_asked() == second.position
    assert tries == [(first, True)]


@pytest.mark.slow
async def test_the_settings_of_two_windows_add_up(start_app):
    async with start_app() as user:
        await user.press("s")
        await user.reaches(SettingsDialog)
        Settings.load().change(has_learned=True, tournaments=["theirs"])
        await user.press(*"Ada", "ctrl+s")
        await user.reaches(HomeScreen)
        user.app.remember(tournaments=["ours"])
        assert not user.app.settings.has_learned  # until this window shows the home screen
    assert Settings.load() == Settings("Ada", False, True, tournaments=["ours", "theirs"])

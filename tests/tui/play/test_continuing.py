import dataclasses
import shutil
from pathlib import Path

import pytest

from potion_ai import InputError, Rules, read_games
from tui.common import Confirm, Notice
from tui.home.screen import HomeScreen
from tui.play.live_game import LiveGame
from tui.play.players import Player, seat_players
from tui.play.screen import PlayScreen

LEAVES_A_TRACE = """
import pathlib
pathlib.Path(__file__).with_name("ran").touch()

class Bot:
    def choose(self, position):
        return position.legal_moves()[0]
"""


def begun(*seats, moves=9, seed=3):
    live = LiveGame.begin(seat_players(seats, "You"), Rules(depth=2), seed)
    for _ in range(moves):
        live.play(live.position.legal_moves()[-1], 0.5)
    live.save()
    return live


async def continue_from_home(user):
    await user.until(lambda: user.screen.unfinished)
    await user.press("enter")


@pytest.mark.parametrize("seed", [3, -5, 2**80])
def test_a_resumed_game_meets_the_draws_of_an_unbroken_one(saved, seed):
    unbroken = begun("person", "person", seed=seed)
    resumed = LiveGame.resume(saved()[0], unbroken.path)
    for _ in range(20):
        move = unbroken.position.legal_moves()[-1]
        assert resumed.play(move, 0) == unbroken.play(move, 0)
    assert any(move.drawn_marbles for move in resumed.game.moves[9:])


async def test_each_move_is_on_disk_at_once_and_home_continues_from_it(start_app, table, saved):
    async with start_app(table("person", "person")) as user:
        take = (await user.is_asked()).legal_moves()[0]
        await user.type_move(take)
        await user.until(lambda: user.screen.live.game.moves)
        assert saved()[0].moves[0] == take
        left_at = await user.is_asked()
    async with start_app() as user:
        await user.sees("You vs Player 2, after")
        await continue_from_home(user)
        assert await user.is_asked() == left_at
    assert len(saved()) == 1


@pytest.mark.slow
async def test_several_unfinished_games_are_offered_latest_first(start_app):
    older, _ = begun("Ada=person", "person"), begun("Grace=person", "person", seed=4)
    async with start_app() as user:
        await continue_from_home(user)
        await user.sees("Continue which game?")
        assert user.text.index("Grace") < user.text.index("Ada")
        await user.press("down", "enter")
        assert (await user.reaches(PlayScreen)).live.id == older.id


@pytest.mark.slow
async def test_code_that_a_saved_game_names_runs_only_after_a_yes(start_app, tmp_path):
    (tmp_path / "bot.py").write_text(LEAVES_A_TRACE)
    live = LiveGame.begin([Player("You", "person"), Player("Beginner", "bot.py:Bot")], Rules(), 1)
    live.folder = tmp_path
    live.play(live.position.legal_moves()[0], 0)
    live.play(live.position.legal_moves()[-1], 0)
    live.save()
    async with start_app() as user:
        await continue_from_home(user)
        await user.reaches(Confirm)
        assert "bot.py:Bot" in user.text
        await user.press("enter")  # the usual answer is no
        await user.reaches(HomeScreen)
        assert not (tmp_path / "ran").exists()
        await user.press("c")
        await user.reaches(Confirm)
        await user.press("y")
        await user.is_asked()
        assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({}, "without its seed"),
        ({"seed": "x", "specs": ["person", "person"]}, "without its seed"),
        ({"seed": 3, "specs": 7}, "without its seed"),
        ({"seed": 3, "specs": ["person"]}, "without its seed"),
        ({"seed": 4, "specs": ["person", "person"]}, "do not follow from its seed"),
    ],
)
def test_a_game_with_wrong_tags_is_refused(tags, cause):
    live = begun("person", "person", moves=20)
    with pytest.raises(InputError, match=cause):
        LiveGame.resume(dataclasses.replace(live.record(), tags=tags), live.path)


@pytest.mark.slow
async def test_a_game_is_played_in_one_window_at_a_time(start_app):
    elsewhere = begun("person", "person")
    elsewhere.claim()
    async with start_app() as user:
        await continue_from_home(user)
        await user.reaches(Notice)
        assert "another window" in user.text
        elsewhere.release()
        await user.press("enter")
        await user.reaches(HomeScreen)
        await user.press("c")
        await user.reaches(PlayScreen)


async def test_a_damaged_file_gets_a_message_and_hides_no_other_game(start_app, home):
    begun("Ada=person", "person")
    (home / "games" / "[b.potion").write_bytes(b"\x89PNG not a game at all")
    async with start_app() as user:
        await user.sees("Damaged saved games")
        assert [game.summary for game in user.screen.unfinished] == [
            "Ada vs Player 2, after 9 moves"
        ]


def test_a_game_saved_by_the_first_version_still_goes_on(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("unfinished-v1.potion"), tmp_path))
    [record] = read_games(path)
    live = LiveGame.resume(record, path)
    assert live.players == [("You", "person"), ("greedy", "greedy")]
    assert live.position == record.positions()[-1]
    assert any(move.drawn_marbles for move in record.moves)

"""A data folder that the app of release 5c8efc9 wrote.

Ada lost a rated game to Beginner, and left a second one, under the fair rules, after 13 moves. She
commented on it, and tried two of her three errors and three rated puzzles. The expected values
are those that the release itself reports for these files.
"""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from bots.analysis.method import Method
from potion_ai import Rules, read_games
from potion_ai.records import GameIndex
from tournaments.analysis.profiles.profile import build_profile
from tournaments.practice.puzzles import Practice, rated_puzzles
from tournaments.practice.rating import with_ratings
from tui.common.settings import Settings
from tui.play.result_dialogs import ResultDialog

STORED = Path(__file__).parent / "stored" / "5c8efc9" / "home"
LEFT_AT = "GPGG/PBY/B/RGGY/YR 5,14 RRBBPPPP:10,12,17,18:-:1 GGYYW:3,16,30:6:2 1 take"


@pytest.fixture(autouse=True)
def stored(home):
    shutil.copytree(STORED, home, dirs_exist_ok=True)


def test_its_settings_open_and_survive_a_change():
    settings = Settings("Ada", animations=False, seats=["person", "Beginner"], rules=["fair"])
    assert Settings.load() == settings
    settings.change(match=True)
    assert Settings.load() == settings


@pytest.mark.slow
async def test_its_unfinished_game_is_played_to_the_end_with_its_comment(home, start_app):
    lost, left = read_games(home / "games")
    async with start_app() as user:
        await user.sees("Ada vs Beginner, after 13 moves")
        await user.press("c")
        position = await user.is_asked()
        assert (str(position), position.rules) == (LEFT_AT, Rules.load("fair"))
        await user.play_to_the_end(lambda position: position.legal_moves()[0])
        await user.reaches(ResultDialog)
        assert "This game was rated" in user.text
    first, second = read_games(home / "games")
    assert first == lost
    assert (second.id, second.ending, second.moves[:13]) == (left.id, "finished", left.moves)
    assert [(note.move, note.text) for note in second.notes] == [(3, "Why not blue?")]


def test_its_lost_game_gives_the_same_rating(home, in_process):
    history = with_ratings(
        build_profile(GameIndex(home / "games"), "Ada", Method(), reviews=0)
    ).history
    assert [moment.result for moment in history] == [0, None]
    assert history[-1].rating.value == pytest.approx(654.54, abs=0.1)


def test_its_puzzle_progress_opens_whole_and_goes_on(home):
    practice, puzzles = Practice.load(), rated_puzzles()
    assert practice.gather(home / "games", "Ada") == 0
    assert practice.rating == pytest.approx(1017.13, abs=0.01)
    assert [str(error.played) for error in practice.errors] == ["a3b1", "a3c1", "b2c1"]
    assert practice.due(datetime(2026, 12, 31, 11, 50, tzinfo=UTC)) == practice.errors[2:]
    assert practice.due(datetime(2026, 12, 31, 11, 55, tzinfo=UTC)) == practice.errors
    assert len(practice.fitting(puzzles)) == len(puzzles) - 3
    practice.note(practice.fitting(puzzles)[0], True)
    assert (len(Practice.load().seen), Practice.load().cards) == (4, practice.cards)

"""A person's rating, history and puzzles come from their own games, dated in their own time."""

import dataclasses
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bots.analysis.method import Method
from bots.specs.kinds import LEVELS
from potion_ai.records import GameIndex, save_game
from potion_ai.text_format.transfer import export_game, import_games
from tournaments.analysis.profiles.profile import build_profile
from tournaments.practice.puzzles import Practice, rated_puzzles
from tournaments.practice.rating import with_ratings

EVENING_IN_CALIFORNIA = "2030-01-02T03:30:00+00:00"


@pytest.fixture
def own_game(home, lost_game, in_process):
    tags = {"people": [0], "specs": ["person", LEVELS[0].spec], "date": EVENING_IN_CALIFORNIA}
    record = dataclasses.replace(lost_game[1], players=["You", LEVELS[0].name], tags=tags)
    save_game(home / "games" / "own.potion", record)
    return record


@pytest.fixture
def pacific_time():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        yield
    time.tzset()


def history(home):
    moments = with_ratings(
        build_profile(GameIndex(home / "games"), "You", Method(), reviews=1)
    ).history
    return [(moment.date, moment.accuracy, moment.rating) for moment in moments]


def send(record, home):
    export_game(record, home / f"{record.id}.txt")
    import_games(home / f"{record.id}.txt", home / "games")


def test_a_friends_game_under_the_same_name_changes_neither_history_nor_puzzles(
    home, own_game, make_record
):
    before = history(home)
    assert before[0][2] is not None
    send(make_record(5, players=own_game.players, tags=own_game.tags), home)
    assert len(GameIndex(home / "games")) == 2
    assert history(home) == before
    Practice.load().gather(home / "games", "You")
    assert [str(error.played) for error in Practice.load().errors] == ["c2d3"]


def test_an_own_game_that_is_imported_back_still_counts_once(home, own_game):
    before = history(home)
    send(own_game, home)
    assert history(home) == before
    Practice.load().gather(home / "games", "You")
    assert len(Practice.load().errors) == 1


@pytest.mark.posix
def test_a_game_of_the_evening_has_the_local_date(home, own_game, pacific_time):
    assert history(home)[0][0] == "2030-01-01T19:30:00-08:00"
    Practice.load().gather(home / "games", "You")
    assert Practice.load().errors[0].source.endswith("your game of 2030-01-01")


def test_puzzles_of_two_windows_add_up():
    one, other, puzzles = Practice.load(), Practice.load(), rated_puzzles()[:5]
    for window, puzzle in zip([one, one, one, one, other], puzzles, strict=True):
        window.note(puzzle, True)
    expected = 1000
    for puzzle in puzzles:
        expected += 32 / (1 + 10 ** ((expected - puzzle.rating) / 400))
    assert (len(Practice.load().seen), Practice.load().rating) == (5, pytest.approx(expected))


def test_windows_that_save_at_the_same_time_lose_no_puzzle():
    with ThreadPoolExecutor(4) as windows:
        list(windows.map(lambda puzzle: Practice().note(puzzle, True), rated_puzzles()[:12]))
    assert len(Practice.load().seen) == 12


def test_reviewing_games_in_one_window_keeps_the_progress_of_another(home, own_game):
    one, other = Practice.load(), Practice.load()
    one.gather(home / "games", "You")
    one.note(one.errors[0], True)
    other.gather(home / "games", "You")
    assert (len(Practice.load().errors), len(Practice.load().cards)) == (1, 1)

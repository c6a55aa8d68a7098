import dataclasses
from datetime import date, timedelta

import pytest

from bots.analysis.method import Method
from bots.specs.kinds import LEVELS
from potion_ai import read_games
from potion_ai.annotations.notebook import Notebook
from potion_ai.records import GameIndex, Place, save_game
from potion_ai.records.app_tags import AppTags
from tournaments.analysis.profiles.profile import build_profile
from tournaments.practice.matches import describe_score
from tournaments.practice.own_games import delete_game
from tournaments.practice.puzzles import Practice, daily_puzzle, rated_puzzles
from tournaments.practice.rating import standing_of, with_ratings


@pytest.fixture
def played(home, make_record):
    """`played(day, level, has_won)` saves a rated game in a file of its own."""

    def save(day, level, has_won, aids=(), file=None):
        specs = ["person", LEVELS[level].spec]
        tags = AppTags(f"2030-01-{day:02}T12:00:00+00:00", specs, [0], 1, aids, "").stored()
        record = make_record(day, players=["You", LEVELS[level].name], tags=tags)
        record = dataclasses.replace(record, winners=[0 if has_won else 1])
        save_game(home / "games" / (file or f"{day:02}.potion"), record)
        return record

    return save


def test_the_rating_its_change_and_the_next_level_follow_the_results(home, played):
    def standing(latest=""):
        return standing_of(home / "games", "You", latest)

    assert standing() == (None, None, LEVELS[0])
    played(1, 0, True)
    first = standing()
    assert first.rating > 1000 and first.change is None
    assert first.next_level == LEVELS[1]  # one step at a time, although the rating is higher
    played(2, 1, False)
    second = standing()
    assert second.change == second.rating - first.rating < 0
    assert str(second) == f"Your rating is {second.rating} (−{-second.change})"
    helped = played(3, 4, True, aids=["hint"])
    assert standing() == second
    assert str(standing(helped.id)) == f"Your rating is {second.rating}"


def test_a_deleted_loss_still_counts_on_every_screen(home, played, in_process):
    folder = home / "games"
    won, _ = played(1, 0, True), played(2, 1, False)
    before = standing_of(folder, "You")
    delete_game(GameIndex(folder), 1)
    assert list(read_games(folder)) == [won]
    assert standing_of(folder, "You") == before
    history = with_ratings(build_profile(GameIndex(folder), "You", Method(), reviews=0)).history
    assert [game.number for game in history] == [1, 0]
    assert round(history[-1].rating.value) == before.rating


@pytest.mark.parametrize("file", [None, "together.potion"])
def test_undo_brings_back_a_game_with_its_notes_and_the_others_are_untouched(home, played, file):
    folder = home / "games"
    for day in (1, 2):
        played(day, 0, True, file=file)
        Notebook(GameIndex(folder), day - 1).comment(Place(), f"day {day}")
    first, second = read_games(folder)
    restore = delete_game(GameIndex(folder), 1)
    assert list(read_games(folder)) == [first] and not GameIndex(folder).damage
    restore()
    assert list(read_games(folder)) == [first, second]
    assert not list((home / "games-deleted").glob("*.potion"))


def test_the_match_score_follows_the_players_through_the_seats(make_record):
    def game(players, winners):
        return dataclasses.replace(make_record(players=players), winners=winners)

    first = game(["Ada", "Bo"], [1])
    assert describe_score([first], is_over=False) == "Match so far: Bo 1, Ada 0."
    drawn, won = game(["Bo", "Ada"], [1]), game(["Bo", "Ada"], [0, 1])
    assert describe_score([first, drawn], is_over=True) == "The match is drawn: Ada 1, Bo 1."
    assert describe_score([first, won], is_over=True) == "Bo won the match: Bo 1.5, Ada 0.5."


def test_no_daily_puzzle_repeats_until_all_have_come(monkeypatch):
    supply = rated_puzzles()[:40]
    monkeypatch.setattr("tournaments.practice.puzzles.rated_puzzles", lambda: supply)
    days = [date(2027, 12, 20) + timedelta(days=number) for number in range(len(supply))]
    assert {daily_puzzle(day).position for day in days} == {it.position for it in supply}


def test_only_the_first_try_of_a_day_counts_for_the_streak():
    practice, (first, second, third, fourth) = Practice(), (date(2027, 3, n) for n in (1, 2, 3, 4))
    practice.note_daily(first, True)
    practice.note_daily(second, True)
    assert Practice.load().describe_daily(third) == "Today's is waiting · streak: 2 days"
    practice.note_daily(third, False)
    practice.note_daily(third, True)
    assert Practice.load().describe_daily(third) == "Missed today"
    assert Practice.load().describe_daily(fourth) == "Today's is waiting"

import dataclasses

import pytest

from bots.analysis.method import Method
from bots.specs.kinds import LEVELS, RATINGS, Level
from potion_ai import Game, Rules
from potion_ai.records import GameIndex, GameRecord, save_game
from tournaments.analysis.profiles.profile import build_profile
from tournaments.practice.rating import skill_scale, trace_ratings, with_ratings


@pytest.fixture(autouse=True)
def levels(monkeypatch):
    levels = Level("Weak", "random", 800, ""), Level("Strong", "greedy", 1200, "")
    monkeypatch.setattr("tournaments.practice.rating.LEVELS", levels)
    for level in levels:
        monkeypatch.setitem(RATINGS, level.spec, level.rating)
    monkeypatch.setattr("tournaments.practice.rating.par_of", lambda rules: (0.5, 0.5))


def game(day, has_won, spec="greedy", **tags):
    tags |= {"date": f"2030-{day:04}", "specs": ["person", spec]}
    record = GameRecord.of(Game(seed=0), ["Ada", "Bot"], tags=tags)
    return dataclasses.replace(record, winners=[0 if has_won else 1])


def ratings(*games):
    return list(trace_ratings(games, "Ada"))


def test_three_wins_in_four_settle_191_points_above_the_opponent():
    first, *_, last = ratings(*(game(day, day % 4 != 1) for day in range(120)))
    assert last.value == pytest.approx(1200 + 191, abs=25)
    assert last.low < 1391 < last.high
    assert last.high - last.low < (first.high - first.low) / 2


def test_aided_games_and_unrated_opponents_leave_the_rating_alone():
    none, first, *later = ratings(
        game(0, True, "mine.py:Bot"),
        game(1, True),
        game(2, False, aids=["undo"]),
        game(3, False, "person"),
    )
    assert none is None
    assert later == [first, first]


def test_a_profile_rates_its_games_in_order_of_date(tmp_path):
    for day, seed in ((9, 0), (3, 1)):
        played = Game(seed=seed)
        while not played.position.is_over:
            played.play(played.position.legal_moves()[0])
        tags = {"date": f"2030-01-{day:02}T12:00:00+00:00", "specs": ["person", "greedy"]}
        save_game(tmp_path / "games.potion", GameRecord.of(played, ["Ada", "Bot"], tags=tags))
    profile = with_ratings(build_profile(GameIndex(tmp_path), "Ada", Method(), reviews=0, jobs=1))
    assert [past.number for past in profile.history] == [2, 1]
    first, second = (past.rating for past in profile.history)
    assert second.high - second.low < first.high - first.low


def test_wins_that_the_seat_explains_earn_nothing(monkeypatch):
    monkeypatch.setattr("tournaments.practice.rating.par_of", lambda rules: (0.75, 0.25))
    *_, last = ratings(*(game(day, day % 4 != 1) for day in range(120)))
    assert last.value == pytest.approx(1200, abs=25)


def test_the_same_score_says_less_where_skill_counts_double(monkeypatch):
    monkeypatch.setattr("tournaments.practice.rating.skill_scale", lambda *_: 2)
    *_, last = ratings(*(game(day, day % 4 != 1) for day in range(120)))
    assert last.value == pytest.approx(1200 + 191 / 2, abs=25)


@pytest.mark.slow
def test_skill_counts_for_more_under_the_fair_rules(in_process, monkeypatch):
    monkeypatch.setattr("tournaments.practice.rating.LEVELS", LEVELS)
    assert skill_scale(Rules.load("fair")) > 1.1

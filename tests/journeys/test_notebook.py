"""A program gets from Python what the commands print as JSON."""

import json

import pytest

from bots import review_game
from potion_ai import InputError
from potion_ai.records import read_games, save_game
from tournaments import Plan, profile_player, read_standings, run_tournament


@pytest.fixture
def results(tmp_path):
    plan = Plan.of(["greedy", "random"], deals=2, seed=1)
    run_tournament(plan, tmp_path / "results", jobs=1, report=False)
    return tmp_path / "results"


@pytest.mark.slow
def test_each_function_returns_the_commands_json(results, run_potion, tmp_path):
    def printed(*arguments):
        return json.loads(run_potion(*arguments, "--json")[1])

    save_game(tmp_path / "one.potion", record := next(iter(read_games(results))))
    review = review_game(record, effort=0.02)
    assert review.as_dict() == printed("analyze", tmp_path / "one.potion", "--effort=0.02")
    assert [move.move for move in review.moves] == list(record.moves)
    assert [player.name for player in review.players] == record.players
    standings = read_standings(results, anchor=("greedy", 1000))
    assert standings.as_dict() == printed("standings", results, "--anchor=greedy=1000")
    assert standings.players[0].elo == 1000
    profile = profile_player(results, "greedy", reviews=1, effort=0.02)
    flags = "--reviews=1", "--effort=0.02"
    assert profile.as_dict() == printed("profile", results, "greedy", *flags)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda path: review_game(path), "takes a GameRecord"),
        (lambda path: read_standings(path, anchor="greedy"), "an anchor is a pair"),
        (lambda path: profile_player(path, "nobody"), "unknown player"),
    ],
)
def test_bad_arguments_are_refused(results, call, cause):
    with pytest.raises(InputError, match=cause):
        call(results)

"""Cases from a plain implementation of the rules, written apart from the engine."""

import json
from pathlib import Path

import pytest

from potion_ai import Position, Rules


def cases(name):
    return map(json.loads, (Path(__file__).parent / "vectors" / name).read_text().splitlines())


@pytest.mark.parametrize("case", cases("positions.jsonl"), ids=lambda case: case["about"])
def test_a_position_has_these_moves_and_this_successor(case):
    position = Position.parse(case["position"], Rules(**case["rules"]))
    assert str(position) == case["position"]
    assert sorted(map(str, position.legal_moves())) == sorted(case["legal"])
    assert str(position.after(case["move"])) == case["after"]


@pytest.mark.parametrize("case", cases("games.jsonl"))
def test_a_game_replays_to_its_result(case):
    rules = Rules(**case["rules"])
    position = Position.parse(case["start"], rules)
    for move in case["moves"].split():
        position = position.after(move)
    assert position == Position.parse(case["end"], rules)
    assert position.scores() == case["scores"]
    assert position.winners() == case["winners"]

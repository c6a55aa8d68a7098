import contextlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from potion_ai import Game, InputError, Move, Position, Rules
from potion_ai.records.decisions import Decision, read_decisions, write_decisions

STORED = Path(__file__).parents[1] / "stored" / "decisions-1.jsonl"
TWINS = Position.parse("RR/RB/BY/GP/YP 26,27 -:21,22:-:0 -:23,24:-:0 1 take")


def test_decisions_under_any_rules_are_read_back_whole(tmp_path):
    tables = Rules(), Rules.load("fair").replace(players=3), Rules()
    starts = [Game(rules, seed=1).start for rules in tables]
    written = [
        Decision(at, {at.legal_moves()[0]: 0.25}, at.legal_moves()[1], "race", "سلام\udc80", 900)
        for at in starts
    ]
    write_decisions(tmp_path / "d.jsonl", written)
    assert read_decisions(tmp_path / "d.jsonl") == written


def test_a_take_has_the_value_of_one_that_leads_to_the_same_position():
    decision = Decision(TWINS, {Move.parse("a1b1"): 0.5, Move.parse("a1a2"): 0.75})
    assert decision.loss_of(Move.parse("a2b1")) == 0.25


def test_a_stored_file_of_version_1_opens_however_it_was_saved(tmp_path):
    text = STORED.read_text()
    (tmp_path / "d.jsonl").write_text(
        "\n" + text.replace("\n", "\r\n\r\n"), "utf-8-sig", newline=""
    )
    first, second = read_decisions(tmp_path / "d.jsonl")
    assert (first.position, str(first.played), first.rating) == (TWINS, "a1b1", 950)
    assert second.position.rules.starting_points == (0, 2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":1', '"version":2', "line 1: written by a newer version"),
        ('"played":"a1b1"', '"played":"a1c1"', "line 2: a1c1 is not a legal move"),
        ('"rating":950', '"rating":"high"', "line 2, rating: should be a valid integer"),
        ("0.75", "75", "line 2: a value is a winning chance"),
        ('"starting_points"', '"later_rule"', "line 3: the house rule later_rule needs a newer"),
        ("potion decisions", "other", "not a file of decisions"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, old, new, cause):
    (tmp_path / "d.jsonl").write_text(STORED.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_decisions(tmp_path / "d.jsonl")


@given(st.integers(0, 500), st.integers(0, 12), st.text('[]{}":,-019eaNul\n', max_size=6))
def test_any_damage_gives_playable_decisions_or_an_input_error(tmp_path_factory, at, gone, new):
    text, path = STORED.read_text(), tmp_path_factory.getbasetemp() / "damaged.jsonl"
    path.write_text(text[:at] + new + text[at + gone :])
    with contextlib.suppress(InputError):
        assert all(decision.position.legal_moves() for decision in read_decisions(path))

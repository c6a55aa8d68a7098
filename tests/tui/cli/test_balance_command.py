import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from potion_ai import InputError
from tournaments.balance.rule_sets import read_rule_set
from tui.cli.options import rules_from

QUICK = ["--bot", "greedy", "--deals", 20]
CARD = '{ name = "[/x]", needs = { red = 2 }, points = 3 }'


@pytest.mark.slow
def test_workers_give_the_same_figures_as_one_process(run_potion, request, tmp_path, monkeypatch):
    pooled = json.loads(run_potion("balance", *QUICK, "--jobs", 2, "--json")[1])
    monkeypatch.setenv("POTION_HOME", str(tmp_path))
    request.getfixturevalue("in_process")
    assert json.loads(run_potion("balance", *QUICK, "--json")[1]) == pooled
    assert len(pooled["rule_sets"][0]["cards"]) == 30


def test_ten_deals_are_called_too_few_and_not_fair(run_potion, in_process):
    def said(*words):
        return " ".join(run_potion("balance", *words, "--bot", "random", "--deals", 10)[1].split())

    assert "too few deals to tell whether the seats are equal" in (one := said())
    assert "too few deals to tell whether a card helps" in one
    assert "too few deals to tell under which rules" in said("standard", "short", "collision")


def test_a_small_deck_stands_beside_house_rules(run_potion, in_process, tmp_path):
    deck, page = tmp_path / "tiny.toml", tmp_path / "a.html"
    deck.write_text(f"cards = [{', '.join([CARD] * 6)}]")
    words = [deck, "depth=6,tracks=4", "--rule", "hand_size=1", "--html", page]
    status, out, _ = run_potion("balance", *words, *QUICK)
    assert status == 0
    assert "tiny (hand_size=1, a deck of 6 cards)" in out
    assert "depth=6,tracks=4 (hand_size=1)" in out
    assert "1–6 [/x]" in out
    assert page.read_text("utf-8").count("<svg") == 2 * 4  # each plot, wide and for a phone


@pytest.mark.parametrize(
    ("words", "title"),
    [
        (["fair"], "fair"),
        (["fair", "--rule", "players=3"], "fair (players=3)"),
        (["--rule", "fair", "--rule", "players=4"], "house rules (fair, players=4)"),
    ],
)
def test_the_fair_rules_go_by_their_name(run_potion, in_process, words, title):
    assert f"Findings: {title}" in run_potion("balance", *words, *QUICK)[1].splitlines()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["colision"], 'did you mean "collision"'),
        (["mine.toml"], "mine.toml: no such file"),
        (["depth=99"], "depth must be"),
        (["depth=3,4,5,6,7", "--rule", "hand_size=1,2,3,4,5"], "24"),
        (["--deals", 3], "10 to 1,000,000 deals"),
        (["--html", __file__], "is not replaced"),
    ],
)
def test_bad_input_is_refused_before_any_game(run_potion, in_process, words, cause):
    status, out, err = run_potion("balance", *words)
    assert (status, out, in_process) == (2, "", [])
    assert cause in err


@given(
    st.lists(
        st.sampled_from(
            ["depth", "deck", "=", ",", "6", "short", ".toml", "/", "~", "\0", "é" * 200]
        )
    ).map("".join)
)
def test_any_word_is_a_rule_set_or_an_input_error(word):
    try:
        rules = rules_from(read_rule_set(word)[1])
    except InputError:
        return
    assert rules.depth in (4, 6)

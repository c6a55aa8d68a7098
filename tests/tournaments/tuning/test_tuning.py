import json
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bots.specs.parsing import parse_spec
from potion_ai import InputError, read_games
from tournaments.stats.intervals import Estimate
from tournaments.tuning import search
from tournaments.tuning.space import Parameter, read_space, with_options

BOT = """
import random
from bots import create_bot

class Sloppy:
    def __init__(self, care=0.0):
        self.care, self.greedy = care, create_bot("greedy", 0)

    def choose(self, position):
        if random.random() < self.care:
            return self.greedy.choose(position)
        return random.choice(position.legal_moves())
"""


@pytest.fixture
def sloppy(tmp_path):
    (tmp_path / "sloppy.py").write_text(BOT)
    return f"{tmp_path}/sloppy.py:Sloppy"


@pytest.mark.slow
def test_a_users_bot_is_tuned_and_confirmed_on_fresh_deals(run_potion, sloppy):
    sizes = ["--trials", 1, "--deals", 2, "--confirm", 15, "--jobs", 1]
    status, out, _ = run_potion("tune", sloppy, "--param", "care=0.9..1.0", *sizes, "--json")
    tuning = json.loads(out)
    assert (status, tuning["confirmed"], tuning["winner"]["games"]) == (0, True, 30)
    assert 0.9 <= float(tuning["winner"]["spec"].removeprefix(f"{sloppy}:care=")) <= 1
    starts = [{game.start for game in read_games(run)} for run in Path(tuning["folder"]).iterdir()]
    assert sorted(map(len, starts)) == [2, 4, 15]
    assert len(set().union(*starts)) == 21


def test_the_search_finds_a_peak_and_a_lucky_trial_does_not_win(monkeypatch):
    specs = {}

    def runner(plan, folder, jobs, prepare):
        specs[folder] = plan.bots[0].text
        return Mock()

    def read_standings(folder):
        is_lucky = folder.name.startswith("trial-002")
        score = 0.6 - abs(float(specs[folder].rpartition("=")[2]) - 1.3) / 10 + is_lucky
        own = SimpleNamespace(
            name="candidate", games=2, score=score, forfeits=0, elo=Estimate(5, -10, 20)
        )
        return SimpleNamespace(players=[own], meetings=[own])

    monkeypatch.setattr(search, "Runner", runner)
    monkeypatch.setattr(search, "read_standings", read_standings)
    tuning = search.tune("mcts:sims=10", ["exploration"], trials=40)
    assert tuning.finals[0].spec == tuning.trials[1].spec != tuning.winner.spec
    assert float(tuning.winner.spec.rpartition("=")[2]) == pytest.approx(1.3, abs=0.1)
    assert not tuning.is_confirmed
    assert search.tune("mcts:sims=10", ["exploration"], trials=40) == tuning


def test_without_optuna_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(InputError, match=r"extra .tune..*optuna"):
        search.tune("mcts")


def test_a_built_in_bot_offers_its_open_options_but_not_its_budget():
    names = {parameter.name for parameter in read_space(parse_spec("mcts:leaves=playouts"), [])}
    assert "exploration" in names
    assert not names & {"sims", "ms", "leaves"}


def test_a_range_is_whole_only_if_its_ends_and_its_option_are(sloppy):
    own = read_space(parse_spec(sloppy), ["a=1..9", "b = -1..2.0", "c=x, y"])
    assert own == (
        Parameter("a", 1, 9, True),
        Parameter("b", -1, 2),
        Parameter("c", choices=("x", "y")),
    )
    assert read_space(parse_spec("mcts"), ["Exploration=0..2"]) == (Parameter("exploration", 0, 2),)


@pytest.mark.parametrize(
    ("spec", "texts", "cause"),
    [
        ("greedy", [], "no option left"),
        ("mcts", ["exploraton"], 'did you mean "exploration"'),
        ("mcts", ["sims"], "give sims a range"),
        ("mcts", ["exploration=2..1"], "the lower first"),
        ("mcts", ["exploration=0..99"], "exploration must be"),
        ("mcts", ["sims=1.5..9"], "whole number"),
        ("mcts", ["leaves=playouts,guess"], "leaves must be"),
        ("mcts:exploration=1", ["exploration"], "given twice"),
        ("mcts", ["exploration", "exploration"], "given twice"),
    ],
)
def test_a_bad_space_is_refused_before_any_game(spec, texts, cause):
    with pytest.raises(InputError, match=cause):
        read_space(parse_spec(spec), texts)


@given(
    st.lists(
        st.sampled_from(["a", "=", "..", ".", ",", "1", "-", "0", "e300", "nan", " ", ":", "\0"])
    ).map("".join)
)
def test_any_text_gives_values_that_a_spec_takes_or_an_input_error(sloppy, text):
    bot = parse_spec(sloppy)
    for typed in text, f"a={text}", f"a=0..1{text}":
        try:
            (parameter,) = read_space(bot, [typed])
        except InputError:
            continue
        value = parameter.suggest(search._create_study(0).ask())
        assert list(parse_spec(with_options(bot, [(parameter.name, value)])).source.options) == [
            parameter.name
        ]

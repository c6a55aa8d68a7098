import dataclasses
import functools
import json

import numpy as np
import pytest

from bots import create_bot, load_model
from bots.analysis.analyzer import Analyzer
from bots.analysis.method import Method
from bots.opponents.expectations import expectations, likeliest_move
from bots.specs.parsing import built_in
from potion_ai import Game, InputError, Position, Rules
from potion_ai.records import Forfeit, GameIndex, GameRecord, RecordWriter, encode_game
from tournaments import learn_player, profile_player
from tournaments.analysis.profiles.report import profile_report
from tournaments.analysis.reviews.luck_standings import adjusted_standings
from tournaments.analysis.scouting.sparring import Sparring
from tournaments.analysis.scouting.traps import find_traps
from tournaments.reports.blocks import Heading


class Lefty:
    """Plays the first legal move, so it takes from the left and brews at once."""

    def choose(self, position):
        return position.legal_moves()[0]


def games_of(name, bot, count, first=0):
    rival = create_bot("novice", 1)
    for seed in range(first, first + count):
        game, bots = Game(seed=seed), [bot, rival][:: 1 - 2 * (seed % 2)]
        while not game.position.is_over:
            game.play(bots[game.position.mover].choose(game.position))
        yield GameRecord.of(game, [name, "rival"][:: 1 - 2 * (seed % 2)])


@pytest.fixture
def saved(tmp_path):
    def save(records):
        with RecordWriter(path := tmp_path / "games.potion", Rules()) as writer:
            writer.append(*map(encode_game, records))
        return path

    return save


def test_twenty_games_teach_a_style_that_the_prior_does_not_know(saved):
    path = saved(games_of("lefty", Lefty(), 20))
    model = learn_player(path, "LEFTY")
    unseen = [
        it
        for game in games_of("lefty", Lefty(), 10, 100)
        for it in expectations(model, game).values()
    ]
    assert np.mean([each.played == each.probability for each in unseen]) > 0.9
    assert (model.games, model.held_out.games) == (20, 4)
    assert model.held_out.named > 0.85 > 0.5 > model.held_out.by_network
    assert "leftmost tracks" in " ".join(profile_player(path, "lefty", reviews=0).scouting.style)


def test_a_model_is_learned_once_from_the_same_games(saved, monkeypatch):
    path = saved(games_of("lefty", Lefty(), 10))
    model = learn_player(path, "lefty")
    monkeypatch.delattr("tournaments.analysis.scouting.models.learn_model")
    assert profile_player(path, "lefty", reviews=0).scouting.model == model


def test_too_few_games_get_a_clear_message(saved, run_potion, tmp_path):
    path = saved(games_of("lefty", Lefty(), 9))
    with pytest.raises(InputError, match=r"too few games .* 9 games .* at least 10"):
        learn_player(path, "lefty")
    status, _, errors = run_potion("profile", path, "lefty", "--model", tmp_path / "m")
    assert (status != 0, "too few games" in errors, (tmp_path / "m").exists()) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize("spec", ["greedy", "champion:sims=20"])
@pytest.mark.slow
def test_a_built_in_bot_under_another_name_is_recognized(saved, spec):
    found = profile_player(saved(games_of("sly", create_bot(spec, 1), 20)), "sly", reviews=0)
    other = found.scouting.resembles
    assert (other.name, other.is_built_in, other.is_alike) == (spec.split(":")[0], True, True)


def test_another_entrant_with_the_same_moves_is_recognized(saved):
    path = saved([*games_of("one", Lefty(), 20), *games_of("twin", Lefty(), 20, 20)])
    other = profile_player(path, "one", reviews=0).scouting.resembles
    assert (other.name, other.is_built_in, other.is_alike) == ("twin", False, True)


@pytest.mark.slow
def test_advice_is_given_only_if_it_pays(monkeypatch):
    """Without the tip, the bot is made to play at random, or else just as with it."""
    greedy = built_in("greedy")
    sparring = functools.partial(Sparring, load_model("novice"), Rules(), 0.02)
    monkeypatch.setattr(Sparring, "_follower", lambda self, tip: greedy)
    assert sparring(seed=1).advice() == []
    bots = {True: greedy, False: built_in("random")}
    monkeypatch.setattr(Sparring, "_follower", lambda self, tip: bots[tip is not None])
    assert [each.gain.value > 0.3 for each in sparring(seed=2).advice()] == [True] * 3


@pytest.mark.slow
def test_a_trap_is_not_the_best_move_and_greedy_falls_for_it():
    model, method = load_model("greedy"), Method(effort=0.05)
    games = list(enumerate(games_of("greedy", create_bot("greedy", 1), 8), 1))
    traps = find_traps(model, games, method)
    assert traps
    for trap in traps:
        assert games[trap.game - 1][1].positions()[trap.move - 1] == trap.position
        assert trap.best == Analyzer(method).best(trap.position).move != trap.line[0]
        asked = functools.reduce(Position.after, trap.line[:-1], trap.position)
        assert trap.line[-1] == likeliest_move(model, asked)[0]
        assert Analyzer(method).compare(asked, create_bot("greedy", 1).choose(asked)).loss >= 0.05


@pytest.mark.slow
def test_the_commands_save_a_model_and_analyze_against_it(saved, run_potion, tmp_path):
    path, model = saved(games_of("lefty", Lefty(), 12)), tmp_path / "lefty.model"
    quick = "--effort=0.01", "--json"
    profile = json.loads(
        run_potion("profile", path, "lefty", "--model", model, "--reviews=2", *quick)[1]
    )
    assert profile["model"]["preparation"]["games"] == 24
    position = Game(seed=5).position
    found = json.loads(run_potion("analyze", position, "--against", model, *quick)[1])
    take, end, reply, *_ = found["candidates"][0]["line"]
    asked = position.after(take).after(end)
    assert asked.after(reply) == asked.after(asked.legal_moves()[0])
    review = json.loads(run_potion("analyze", path, "--game=1", "--against", model, *quick)[1])
    assert {move["seat"] for move in review["moves"] if move["expected"]} == {0}


def test_the_lesson_and_games_with_hints_count_for_neither_profile_nor_standings(saved):
    aids = [], ["hint"], ["lesson"], ["seed"]
    games = games_of("Ada", Lefty(), 4)
    path = saved(dataclasses.replace(g, tags={"aids": a}) for g, a in zip(games, aids, strict=True))
    profile = profile_player(path, "Ada", reviews=4, effort=0.01, jobs=1)
    assert (profile.games, profile.reviewed, profile.aided) == (2, 2, 2)
    assert Heading("Weaknesses") not in profile_report(profile).blocks
    assert adjusted_standings(GameIndex(path), jobs=1).games == 2


@pytest.mark.parametrize(("reason", "key"), [("timeout", "forfeits"), ("resigned", "resigns")])
def test_a_fault_is_not_called_giving_up(saved, reason, key):
    ending = {"forfeit": Forfeit(0, reason)} if key == "forfeits" else {"resigned": 0}
    path = saved(GameRecord.of(Game(seed=seed), ["a", "b"], **ending) for seed in range(20))
    assert [each.key for each in profile_player(path, "a", reviews=0).weaknesses] == [key]


def test_many_games_are_sampled_and_examples_keep_their_numbers(saved, monkeypatch):
    monkeypatch.setattr("tournaments.analysis.profiles.profile._MOST_COUNTED", 30)
    quitting = (GameRecord.of(Game(seed=n), ["a", "b"], resigned=n < 50) for n in range(100))
    profile = profile_player(saved(quitting), "a", reviews=0)
    assert (profile.games, 25 < profile.counted < 35) == (100, True)
    assert all(example.game > 50 for example in profile.weaknesses[0].examples)

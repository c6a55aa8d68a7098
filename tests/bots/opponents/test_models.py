import copy
import json
from collections import Counter

import numpy as np
import pytest

from bots import create_bot, load_model, rollout
from bots.analysis.grades import is_forced
from bots.opponents import layout as at
from bots.opponents.expectations import expectations, likeliest_move
from bots.opponents.learning import Layers, _calibration, layers_of, probabilities
from bots.opponents.observations import Decisions, observe
from bots.specs.kinds import KINDS, LEVELS
from bots.specs.parsing import parse_spec
from potion_ai import Game, InputError, Rules
from potion_ai.records import GameRecord

ODD_RULES = Rules(players=4, tracks=8, depth=5, explosions="collision", potions_to_end=2)


def game_of(specs, seed, rules=None):
    game, bots = Game(rules, seed), [create_bot(spec, seed) for spec in specs]
    while not game.position.is_over:
        game.play(bots[game.position.mover].choose(game.position))
    return GameRecord.of(game, specs)


@pytest.mark.parametrize("rules", [Rules(), ODD_RULES], ids=["standard", "odd"])
def test_every_legal_move_gets_a_probability_under_any_rules(random_game, rules):
    model = load_model("novice")
    for position in random_game(rules, 2):
        predicted = model.predict(position)
        assert list(predicted) == position.legal_moves()
        assert sum(predicted.values()) == pytest.approx(0 if position.is_over else 1)


def test_the_compiled_model_gives_the_probabilities_that_were_fitted():
    model, record = load_model("mcts"), game_of(["random", "random"], 1)
    assert np.ptp(model.calibration[0]) > 0.05
    takes, _ = observe([(record, [0, 1])])
    fitted = np.split(probabilities(takes, layers_of(model)[0]), takes.starts[1:])
    asked = [it for it in record.positions() if it.phase == "take" and not is_forced(it)]
    for position, expected in zip(asked, fitted, strict=True):
        assert sorted(model.predict(position).values()) == pytest.approx(sorted(expected), abs=2e-3)


def test_calibration_makes_moves_of_a_probability_be_played_that_often():
    """The first of two moves is given 70% or 90%, and is played 60% or 95% of the time."""
    given, truth = np.resize([0.7, 0.9], 20_000), np.resize([0.6, 0.95], 20_000)
    inputs, weights = np.zeros((40_000, at.INPUTS), "f4"), np.zeros((at.INPUTS, at.UNITS))
    inputs[::2, 0], weights[0, 0] = np.log(given / (1 - given)), 1
    starts = np.arange(0, 40_000, 2)
    played = starts + (np.random.default_rng(0).random(20_000) > truth)
    decisions = Decisions(inputs, np.arange(40_000), starts, played, starts)
    layers = Layers(weights, np.zeros(at.UNITS), _calibration(decisions, inputs[:, 0]))
    assert probabilities(decisions, layers)[[0, 2]] == pytest.approx([0.6, 0.95], abs=0.015)


def test_a_clone_plays_each_move_as_often_as_its_model_says():
    position, clone = Game(seed=5).position, create_bot("clone:model=apprentice", 1)
    played = Counter(clone.choose(position) for _ in range(3000))
    for move, probability in load_model("apprentice").predict(position).items():
        assert played[move] / 3000 == pytest.approx(probability, abs=0.03)


def test_the_included_model_of_greedy_expects_greedys_moves():
    record = game_of(["greedy", "random"], 3)
    expected = expectations(load_model("greedy"), record)
    assert {record.positions()[number - 1].mover for number in expected} == {0}
    assert np.mean([each.played for each in expected.values()]) > 0.95


def test_a_prepared_champion_expects_the_models_reply_and_a_copy_stays_prepared():
    bot, position = create_bot("champion:sims=200,against=greedy", 1), Game(seed=5).position
    for each in (bot, copy.deepcopy(bot)):
        take, end, reply, *_ = each.candidates(position)[0].line
        asked = position.after(take).after(end)
        assert asked.after(reply) == asked.after(likeliest_move(load_model("greedy"), asked)[0])


@pytest.mark.parametrize(("opponent", "is_trusted"), [("greedy", True), ("random", False)])
def test_a_prepared_champion_leaves_out_a_model_that_the_moves_do_not_fit(opponent, is_trusted):
    game, bots = (
        Game(seed=5),
        [create_bot("champion:sims=20,against=greedy", 1), create_bot(opponent, 1)],
    )
    while len(game.moves) < 13:
        game.play(bots[game.position.mover].choose(game.position))
    opponent = bots[0]._preparations[0]["opponent"]
    assert opponent["trust"] > 0.9 if is_trusted else opponent["trust"] == 0
    bots[0].new_game(1)
    bots[0].choose(game.start)
    assert opponent["trust"] > 0.9


def test_a_rollout_takes_a_bot_for_each_seat():
    start = Game(seed=1).position
    ahead, behind = (
        rollout(start, 200, bots).chances[0]
        for bots in (["clone:model=greedy", "random"], ["random", "clone:model=greedy"])
    )
    assert ahead > 0.8 > 0.3 > behind
    with pytest.raises(InputError, match="one for each of the 2 seats"):
        rollout(start, bot=["greedy"])


def test_a_bots_version_follows_its_model_and_not_the_files_place(tmp_path):
    for name, source in {"a": "greedy", "b": "greedy", "c": "novice"}.items():
        load_model(source).save(tmp_path / name)
    for option in ("clone:model", "champion:against"):
        a, b, c = (parse_spec(f"{option}={name}", tmp_path).source for name in "abc")
        assert (a.version, a.settings) == (b.version, b.settings)
        assert a.version != c.version


def test_a_model_replaces_only_another_model(tmp_path):
    (path := tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="not replaced"):
        load_model("greedy").save(path)
    load_model("greedy").save(path, force=True)
    load_model("novice").save(path)
    assert load_model(path) == load_model("novice")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not a model"),
        ({"version": "1"}, "must be the number 1"),
        ({"version": None}, "must be the number 1"),
        ({"version": 2}, "newer version"),
        ({"outputs": [[0.0], [0.0]]}, "outputs"),
        ({"outputs": [[float("nan")] * 16] * 2}, "outputs"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, change, cause):
    path = load_model("greedy").save(tmp_path / "m")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        load_model(path)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("clone", "needs model=FILE"),
        ("clone:model=nowhere.model", "nowhere.model: there is no such model"),
        ("champion:depth=2,against=greedy", "give ms or sims"),
    ],
)
def test_a_bad_spec_is_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        create_bot(spec)


@pytest.mark.parametrize(
    "name", [*sorted(KINDS.keys() - {"clone"}), *(level.name for level in LEVELS)]
)
def test_every_built_in_bot_and_level_has_a_model(name):
    assert load_model(name).games > 100

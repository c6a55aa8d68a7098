"""Tests import the learner only when they run, because JAX takes seconds to load."""

import dataclasses
import shutil
from pathlib import Path

import numpy as np
import pytest

from bots import create_bot
from bots.bench import run_bench
from bots.evaluation.inputs import inputs_used
from bots.evaluation.weights import LAYERS, SHIPPED, Weights, load_weights, shapes_in, write_arrays
from bots.training.course import Course, checkpoint_for, train
from bots.training.games import play_round
from bots.training.selfplay import inputs_of
from potion_ai import Game, InputError, Position, Rules

SMALL = Course(Rules(players=3), rounds=3, positions=2048, varied=True)


def stop_after_one(done):
    if done.number == 1:
        raise KeyboardInterrupt


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_weights_of_an_unbroken_one(tmp_path):
    whole, broken = tmp_path / "whole.npz", tmp_path / "broken.npz"
    train(SMALL, whole, jobs=2)
    Weights({2: load_weights(SHIPPED).layers[2]}).save(broken)
    with pytest.raises(KeyboardInterrupt):
        train(SMALL, broken, jobs=1, report=stop_after_one)
    with pytest.raises(InputError, match="other rules or settings"):
        train(Course(Rules()), broken)
    rounds = []
    train(SMALL, broken, jobs=1, report=rounds.append)

    assert [done.number for done in rounds] == [1, 2, 3]
    assert not checkpoint_for(broken).exists()
    assert sorted(load_weights(broken).layers) == [2, 3]
    for name in LAYERS:
        assert (load_weights(broken).layers[3][name] == load_weights(whole).layers[3][name]).all()


@pytest.mark.slow
def test_trained_weights_are_replaced_only_by_going_on_from_them_or_by_force(tmp_path):
    out, course = tmp_path / "mine.npz", Course(Rules(players=3), rounds=2, positions=512)

    def trained():
        return load_weights(out).layers[3]["weights1"].tobytes()

    Weights({size: load_weights(SHIPPED).layers[size] for size in (2, 3)}).save(out)
    seen = {trained()}
    with pytest.raises(InputError, match=r"other trained weights for 3 players.*--force"):
        train(course, out, report=pytest.fail)
    with pytest.raises(KeyboardInterrupt):
        train(course, out, jobs=1, report=stop_after_one, force=True)
    train(course, out, jobs=1)
    seen.add(trained())
    train(dataclasses.replace(course, rounds=1, start=out), out, jobs=1)
    assert (len(seen | {trained()}), sorted(load_weights(out).layers)) == (3, [2, 3])


def test_weights_that_arrive_during_the_training_are_kept(tmp_path):
    out, course = tmp_path / "mine.npz", Course(Rules(players=3), rounds=1, positions=512)
    with pytest.raises(InputError, match="other trained weights"):
        train(course, out, jobs=1, report=lambda _: shutil.copy(SHIPPED, out))
    with pytest.raises(InputError, match="other trained weights"):
        train(course, out)
    assert out.read_bytes() == SHIPPED.read_bytes()
    assert checkpoint_for(out).exists()


@pytest.mark.slow
def test_compiled_inference_agrees_with_the_training_library(tmp_path):
    from bots.training.learner import Learner, logits_of

    learner = Learner(3, seed=1)
    Weights({3: learner.layers()}).save(tmp_path / "raw.npz")
    bot = create_bot(f"champion:depth=1,weights={tmp_path / 'raw.npz'}", 1)
    position = Game(SMALL.rules, seed=2).position
    for candidate in bot.candidates(position)[:5]:
        rows, each = inputs_used(3)
        inputs = np.zeros((1, rows + 5 * each), np.float32)
        inputs_of(position.after(candidate.move)._state, bot.search, inputs)
        weights = np.exp(np.asarray(logits_of(learner.arrays()[: len(LAYERS)], inputs))[0])
        assert candidate.value == pytest.approx(weights[-1] / weights.sum(), abs=5e-4)


@pytest.mark.slow
def test_fitting_lowers_the_error_on_positions_it_has_not_seen():
    from bots.training.learner import Learner

    def lessons(seed):
        return play_round(
            Rules(), load_weights(SHIPPED), size=8192, depth=1, varied=False, seed=seed, jobs=1
        )[:2]

    learner, seen, unseen = Learner(2, seed=1), lessons(1), lessons(2)
    before = learner.learn(*unseen, rate=0.0, seed=0)
    for seed in range(12):
        learner.learn(*seen, rate=1e-2, seed=seed)
    assert learner.learn(*unseen, rate=0.0, seed=0) < 0.8 * before


def test_the_shipped_weights_are_small_and_serve_every_table():
    assert SHIPPED.stat().st_size < 2_000_000
    assert sorted(load_weights(SHIPPED).layers) == [2, 3, 4]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 4}, "needs a newer release"),
        ({"format": 2}, "not a file of weights"),
        ({"bias1_2": np.zeros(3, np.float32)}, "not a file of weights"),
        ({"bias1_2": np.full(128, np.nan, np.float32)}, "not a file of weights"),
        ({"padding": np.zeros(20_000_000, np.int8)}, "not a file of weights"),
    ],
)
def test_unusable_weights_are_refused(tmp_path, change, cause):
    with np.load(SHIPPED) as shipped:
        write_arrays(tmp_path / "odd.npz", dict(shipped) | change)
    with pytest.raises(InputError, match=cause):
        load_weights(tmp_path / "odd.npz")


def test_training_never_overwrites_a_file_of_another_kind(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not a file of weights"):
        train(SMALL, tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_the_bench_plays_games_as_long_as_the_baseline_and_repeats_its_signature():
    first, second = run_bench(0.04), run_bench(0.04)
    assert first.moves_per_playout == pytest.approx(40.7, abs=1.5)
    assert first.signature == second.signature != run_bench(0.02).signature


def test_stored_weights_of_format_1_still_play():
    # All are zero but the bias of the seat that takes next, which gives it odds of three to one.
    bot = create_bot(
        f"champion:depth=1,weights={Path(__file__).parents[1] / 'stored/weights-1.npz'}"
    )
    assert bot.candidates(Game(seed=1).position)[0].value == pytest.approx(0.25, abs=1e-3)


def test_weights_saved_by_release_5c8efc9_give_the_values_that_they_gave_there():
    # A few units with random weights for every input, so that an input that moves shows.
    stored = Path(__file__).parents[1] / "stored/weights-3.npz"
    position = Position.parse(
        "Y/BG/BR/RYG/BP 1,9 RRYYW:17,22,27,28:25:3 BGGGGYYPPW:16,19,21:2:3 1 take"
    )
    best = create_bot(f"champion:depth=1,weights={stored}", 1).candidates(position)[:3]
    assert [candidate.value for candidate in best] == pytest.approx(
        [0.76201, 0.72219, 0.72219], abs=5e-4
    )


@pytest.mark.slow
def test_a_checkpoint_of_a_smaller_network_is_taken_up(tmp_path):
    course, out = Course(Rules(), rounds=1), tmp_path / "mine.npz"
    arrays = {name: np.full(shape, 0.5, np.float32) for name, shape in shapes_in(1).items()}
    write_arrays(
        checkpoint_for(out),
        {f"array{index}": array for index, array in enumerate(arrays.values())}
        | {"format": 1, "course": course.fingerprint(), "rounds": 1},
    )
    train(course, out)
    layers, width = load_weights(out).layers[2], len(arrays["bias1"])
    assert (layers["weights2"][:width] == 0.5).all()
    assert layers["weights1"][:, 0].sum() == 0.5 * (86 + 2 * 57)


@pytest.mark.parametrize("spread", [0, 0.05])
@pytest.mark.slow
def test_training_from_older_weights_starts_at_their_very_values(tmp_path, spread):
    from bots.training.learner import Learner

    stored, dice = (
        np.load(Path(__file__).parents[1] / "stored/weights-1.npz"),
        np.random.default_rng(0),
    )
    arrays = {
        name: (array + dice.normal(0, spread, array.shape)).astype(np.float32)
        for name, array in stored.items()
    }
    np.savez(old := tmp_path / "old.npz", **arrays | {"format": 1})
    Weights({2: Learner(2, 0, load_weights(old).layers[2]).layers()}).save(tmp_path / "new.npz")
    bots = (
        create_bot(f"champion:depth=1,weights={file}", 1) for file in (old, tmp_path / "new.npz")
    )
    assert len({bot.candidates(Game(seed=1).position)[0].value for bot in bots}) == 1


def test_weights_that_would_not_be_used_are_refused(tmp_path):
    Weights({3: load_weights(SHIPPED).layers[3]}).save(tmp_path / "three.npz")
    spec = f"champion:depth=1,weights={tmp_path / 'three.npz'}"
    with pytest.raises(InputError, match=r"three\.npz: these weights are for 3 players, not 2"):
        create_bot(spec).choose(Game(seed=1).position)
    with pytest.raises(InputError, match="give it or weights, not both"):
        create_bot(spec, evaluator=len)

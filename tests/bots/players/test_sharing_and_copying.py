"""A built-in bot in programs with threads or processes."""

import copy
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from bots import create_bot
from potion_ai import Game, Rules


def by_sum(observations):
    return np.abs(np.sin(observations.sum(axis=1)))


BOTS = [
    ("random", None),
    ("novice:care=0.5", None),
    ("greedy", None),
    ("expectimax:depth=2", None),
    ("mcts:sims=300", None),
    ("mcts:sims=100,leaves=playouts", None),
    ("champion:sims=30", None),
    ("champion:depth=1,threads=2", None),
    ("mcts:sims=20", by_sum),
]
COPIES = [copy.copy, copy.deepcopy, lambda bot: pickle.loads(pickle.dumps(bot))]


@pytest.fixture(scope="module")
def positions(random_game):
    games = [*random_game(Rules(), 1), *random_game(Rules(players=3), 2)]
    return [position for position in games if position.phase == "take"][::2]


@pytest.fixture
def restless_threads():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize(("spec", "evaluator"), BOTS)
@pytest.mark.slow
def test_threads_that_share_a_bot_get_answers_to_their_own_questions(
    spec, evaluator, positions, restless_threads
):
    bot, start = create_bot(spec, 1, evaluator=evaluator), threading.Barrier(2)

    def ask(positions):
        start.wait()
        for position in positions:
            legal = position.legal_moves()
            assert bot.choose(position) in legal
            assert {candidate.move for candidate in bot.candidates(position)} == set(legal)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(ask, [positions, positions[::-1]]))


@pytest.mark.parametrize(("spec", "evaluator"), BOTS)
def test_a_copy_plays_as_the_bot_would_have_and_leaves_it_alone(spec, evaluator, positions):
    bot = create_bot(spec, 1, evaluator=evaluator)
    copies = [make(bot) for make in COPIES]
    moves = [bot.choose(position) for position in positions]
    del bot
    for each in copies:
        assert [each.choose(position) for position in positions] == moves


@pytest.mark.parametrize("make", COPIES, ids=["copy", "deepcopy", "pickle"])
def test_a_copy_rolls_on_from_the_dice_that_the_bot_has(make):
    bot, position = create_bot("random", 1), Game(seed=1).position
    first = [bot.choose(position) for _ in range(20)]
    twin = make(bot)
    later = [bot.choose(position) for _ in range(20)]
    assert [twin.choose(position) for _ in range(20)] == later != first

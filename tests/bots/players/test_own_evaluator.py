from pathlib import Path

import numpy as np
import pytest
from numba import njit

from bots import create_bot
from bots.play.lineup import play_moves
from potion_ai import Game, InputError, Position, Rules
from potion_ai.env import Encoding
from tournaments import Plan, run_tournament
from tournaments.stats.standings import read_standings

RULES = Rules(players=3)
PARTS = Encoding(RULES).parts
CAULDRONS = PARTS["cauldrons"].start


@njit
def compiled(seen):
    return (1.0 + seen[CAULDRONS]) / (2.0 + seen[CAULDRONS] + 2.0 * seen[CAULDRONS + 10])


def moves_with(spec, evaluator):
    game = Game(RULES, 2)
    list(play_moves(game, [create_bot(spec, 1, evaluator=evaluator)] * 3))
    return game.moves


@pytest.mark.parametrize(
    "spec", ["greedy", "expectimax:depth=2", "mcts:sims=60", "champion:sims=20"]
)
def test_a_python_function_gets_batches_and_plays_as_the_compiled_one_does(spec):
    sizes = []

    def batched(seen):
        sizes.append(len(seen))
        assert (seen[:, PARTS["phase"]] == [1, 0, 0, 0]).all()
        return [compiled(row) for row in seen]

    assert moves_with(spec, batched) == moves_with(spec, compiled) != moves_with(spec, None)
    assert np.mean(sizes) > 3


def test_the_champion_searches_past_a_wrong_value_before_a_draw():
    parts = Encoding().parts

    def level_but_before_the_first_refill(seen):
        has_empty_track = (seen[:, parts["tracks"]].reshape(len(seen), 5, -1).sum(2) == 0).any(1)
        return np.where(has_empty_track & (seen[:, parts["cauldrons"]].sum(1) == 2), 0.1, 0.5)

    position = Position.parse("RR/BGYP/GYPB/YPBG/PBGY 1,2 -:6,7:-:0 -:8,9:-:0 1 take")
    fooled, searched = (
        create_bot(spec, 1, evaluator=level_but_before_the_first_refill).candidates(position)[0]
        for spec in ("greedy", "champion:sims=3000")
    )
    assert fooled.value == pytest.approx(0.9, abs=0.001)
    assert searched.value == pytest.approx(0.5, abs=0.02)


def test_chances_by_seat_come_in_the_order_of_play():
    @njit
    def the_last_mover_likes_red(seen):
        return 0.1, 0.1, 0.01 + 0.07 * seen[CAULDRONS + 10]

    position = Game(RULES, 2).position
    best = create_bot("greedy", 1, evaluator=the_last_mover_likes_red).candidates(position)[0]
    reds = [position.after(m).seats[0].cauldron.count("R") for m in position.legal_moves()]
    assert position.after(best.move).seats[0].cauldron.count("R") == max(reds)
    assert best.value == pytest.approx(
        (0.01 + 0.07 * max(reds)) / (0.21 + 0.07 * max(reds)), abs=1e-3
    )


@pytest.mark.parametrize(
    ("evaluator", "error", "cause"),
    [
        (lambda seen: 1 / 0, ZeroDivisionError, "division"),
        (lambda seen: 0.5, InputError, "returned the shape"),
        (lambda seen: np.full(len(seen), np.nan), InputError, "from 0 to 1"),
        (njit(lambda seen: 7.0), InputError, "from 0 to 1"),
        (njit(lambda seen: seen.no_such_thing), InputError, "cannot compile"),
        ("my.py", InputError, "is a function"),
    ],
)
def test_an_evaluators_fault_reaches_the_caller(evaluator, error, cause):
    with pytest.raises(error, match=cause):
        moves_with("mcts:ms=3600000", evaluator)


@pytest.mark.parametrize("spec", ["random", "mcts:leaves=playouts", "champion:threads=2"])
def test_a_bot_that_evaluates_nothing_takes_no_evaluator(spec):
    with pytest.raises(InputError, match="an evaluator goes into"):
        create_bot(spec, evaluator=compiled)


@pytest.mark.slow
def test_the_example_enters_a_tournament_and_beats_greedy(tmp_path):
    racer = f"racer={Path(__file__).parents[3] / 'examples' / 'racer.py'}:Racer:sims=300"
    run_tournament(Plan.of([racer, "greedy"], deals=150, move_timeout=600), tmp_path, report=False)
    first = read_standings(tmp_path).players[0]
    assert (first.name, first.forfeits) == ("racer", 0)
    assert first.los > 0.95

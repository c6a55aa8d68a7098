"""Speed on one core: the engine against tuned C, and the Python library."""

import functools
import random
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit

from benchmarks.parts import Context, Part, Row
from benchmarks.timing import show_rate, side_by_side, summarize
from bots import create_bot, rollout
from potion_ai import Game, Rules
from potion_ai.env import Encoding, GameBatch

C_SOURCE = Path(__file__).parent / "baseline" / "baseline.c"
SCORES = Encoding().parts["scores"].start


@functools.cache
def rates_against_c(context: Context) -> dict[str, list[tuple[float, float]]]:
    """Alternate `potion bench` and the C baseline. One series gives both rows of the table."""
    program = context.new_folder() / "baseline"
    subprocess.run(["gcc", "-O3", "-march=native", C_SOURCE, "-o", program, "-lm"], check=True)
    cards = ((*card.needs, card.points, card.stars) for card in Rules().deck)
    deck = "\n".join(" ".join(map(str, card)) for card in cards)

    def c_rate(work: str, count: int) -> float:
        output = subprocess.check_output([str(program), work, str(count)], input=deck, text=True)
        return float(output.split()[0])

    playouts, simulations = [], []
    for _ in range(context.rounds):
        c_playouts = c_rate("playouts", context.size(1_000_000, smoke=10_000))
        c_simulations = c_rate("sims", context.size(10_000, smoke=100))
        ours = context.checkout.json("bench", *(["--quick"] if context.is_smoke else []))
        playouts.append((ours["playouts_per_second"], c_playouts))
        simulations.append((ours["simulations_per_second"], c_simulations))
    return {"Random playouts": playouts, "Plain MCTS simulations": simulations}


def against_c(work: str, context: Context) -> Row:
    return [work, *summarize(rates_against_c(context)[work], show_rate)]


def per_second(work: Callable[[], int]) -> float:
    """Run `work`, which returns how many things it did, and return its rate."""
    start = time.perf_counter()
    return work() / (time.perf_counter() - start)


def compare(context: Context, work: Callable[[], int], baseline: Callable[[], int]) -> Row:
    pairs = side_by_side(lambda: per_second(work), lambda: per_second(baseline), context.rounds)
    return summarize(pairs, show_rate)


def play_in_python(games: int) -> list[Game]:
    """Play random games the simple way, which is the baseline for the bulk interfaces."""
    rng, played = random.Random(0), [Game(seed=seed) for seed in range(games)]
    for game in played:
        while not game.position.is_over:
            game.play(rng.choice(game.position.legal_moves()))
    return played


def rollouts(context: Context) -> Row:
    starts = [Game(seed=seed).position for seed in range(context.size(30, smoke=1))]
    rollout(starts[0], 10, "random", jobs=1)  # loads the kernels
    cells = compare(
        context,
        lambda: sum(rollout(start, 10_000, "random", jobs=1).games for start in starts),
        lambda: len(play_in_python(context.size(50, smoke=2))),
    )
    return ["Games of `rollout` with `random`, against a Python loop over `Game`", *cells]


def batch_steps(context: Context) -> Row:
    # A twin batch chooses the actions beforehand, because choosing them is the agent's work.
    twin, rng, script = GameBatch(4096, seed=0), np.random.default_rng(0), []
    for _ in range(context.size(100, smoke=2)):
        script.append((twin.masks * rng.random(twin.masks.shape, np.float32)).argmax(axis=1))
        twin.step(script[-1])

    def replay_script() -> int:
        batch = GameBatch(4096, seed=0)
        return sum(len(batch.step(actions)[1]) for actions in script)

    def python_moves() -> int:
        return sum(len(game.moves) for game in play_in_python(context.size(50, smoke=2)))

    cells = compare(context, replay_script, python_moves)
    return ["Steps of a `GameBatch` with observations and masks, against that loop's moves", *cells]


def score_lead(observation: Any) -> Any:
    """A simple evaluator: winning chances from the lead in points."""
    return 1 / (1 + np.exp(0.2 * (observation[SCORES + 1] - observation[SCORES])))


def own_evaluator(context: Context) -> Row:
    starts = [Game(seed=seed).position for seed in range(context.size(100, smoke=2))]

    def searches(evaluator: Any) -> Callable[[], int]:
        bot = create_bot("mcts:sims=1000", 0, evaluator=evaluator)
        bot.choose(starts[0])  # compiles the evaluator
        return lambda: 1000 * len([bot.choose(start) for start in starts])

    cells = compare(context, searches(njit(score_lead)), searches(None))
    return ["MCTS simulations with a simple Numba evaluator, against the built-in one", *cells]


PARTS = [
    Part(
        "engine",
        ("Work", "Potion AI", "C", "Ratio (range)"),
        {
            "playouts": functools.partial(against_c, "Random playouts"),
            "simulations": functools.partial(against_c, "Plain MCTS simulations"),
        },
    ),
    Part(
        "library",
        ("Work", "Rate", "Baseline", "Ratio (range)"),
        {"rollout": rollouts, "batch": batch_steps, "evaluator": own_evaluator},
    ),
]

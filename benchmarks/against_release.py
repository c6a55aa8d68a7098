"""Speed here and under another installation, in turns, in one run.

    python benchmarks/against_release.py RELEASE/bin/python

Tournaments are timed as whole commands on two workers, start-up, records and standings included.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numba import njit

from bots import create_bot, rollout
from bots.bench import run_bench
from potion_ai import Game
from potion_ai.env import Encoding, GameBatch

TOURNAMENTS = {
    "quick --deals=300": 1800,
    "greedy random --deals=15000": 30_000,
    "random random --deals=50000": 100_000,
}
POSITIONS = """
import random, time
from potion_ai import Game
dice, moves = random.Random(0), 0
for seed in range(-1, 1000):
    start = start if seed > 0 else time.process_time()
    position = Game(seed=seed).position
    while not position.is_over:
        position = position.after(position.with_draw(dice.choice(position.legal_moves()), dice))
        moves += seed >= 0
print(moves / (time.process_time() - start))
"""
CHOICES = """
import time
from bots import create_bot
from potion_ai import Game
bot, positions = create_bot("greedy"), [Game(seed=deal).start for deal in range(20_000)]
bot.choose(positions.pop())
start = time.process_time()
print(len(list(map(bot.choose, positions))) / (time.process_time() - start))
"""
SCORES = Encoding().parts["scores"].start


@njit
def simple(seen):
    return 1 / (1 + np.exp(0.2 * (seen[SCORES + 1] - seen[SCORES])))


def tournament(python: str, words: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(python).with_name("potion"), "tournament", *words.split(), "--jobs=2"]
        start = time.perf_counter()
        subprocess.run([*command, f"--out={folder}"], capture_output=True, check=True)
        return TOURNAMENTS.get(words, 0) / (time.perf_counter() - start)


def rate_of(python: str, program: str) -> float:
    return float(subprocess.check_output([python, "-P", "-c", program]))


def per_second(work: Callable[[], float]) -> float:
    start = time.process_time()
    return work() / (time.process_time() - start)


def random_rollouts() -> int:
    starts = (Game(seed=deal).position for deal in range(50))
    return sum(rollout(start, 10_000, "random", jobs=1).games for start in starts)


def batch_steps() -> float:
    """The actions are chosen beforehand by a twin, since choosing them is the agent's work."""
    batch, twin, dice = GameBatch(4096, seed=0), GameBatch(4096, seed=0), np.random.default_rng(0)
    script = []
    for _ in range(100):
        script.append((twin.masks * dice.random(twin.masks.shape, np.float32)).argmax(axis=1))
        twin.step(script[-1])
    return per_second(lambda: sum(len(batch.step(actions)[1]) for actions in script))


def simulations(evaluator: object) -> float:
    bot = create_bot("mcts:sims=1000", 0, evaluator=evaluator)
    positions = [Game(seed=deal).position for deal in range(200)]
    bot.choose(positions.pop())
    return per_second(lambda: sum(1000 for position in positions if bot.choose(position)))


def calls(method: str, *, keep: bool = False, lines: bool = False) -> float:
    ask, positions = (
        getattr(create_bot("greedy"), method),
        [Game(seed=n).start for n in range(2000)],
    )
    answers = map(ask, positions)
    if lines:
        answers = ([candidate.line for candidate in answer] for answer in answers)
    return per_second(lambda: len(list(answers)) if keep else sum(1 for _ in answers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="of the other installation")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    other, here = arguments.python, sys.executable
    pairs = {
        words: (
            lambda words=words: tournament(here, words),
            lambda words=words: tournament(other, words),
        )
        for words in TOURNAMENTS
    } | {
        "rollouts with random; the bench's playouts": (
            lambda: per_second(random_rollouts),
            lambda: run_bench(0.5).playouts_per_second,
        ),
        "steps of a GameBatch; moves by the other's Position": (
            batch_steps,
            lambda: rate_of(other, POSITIONS),
        ),
        "MCTS by a Numba evaluator; by the heuristic": (
            lambda: simulations(simple),
            lambda: simulations(None),
        ),
        "greedy's choose(); the other's": (
            lambda: rate_of(here, CHOICES),
            lambda: rate_of(other, CHOICES),
        ),
        "greedy's candidates(); its choose()": (
            lambda: calls("candidates"),
            lambda: calls("choose"),
        ),
        "the same, with all answers kept": (
            lambda: calls("candidates", keep=True),
            lambda: calls("choose", keep=True),
        ),
        "the same, with every line read": (
            lambda: calls("candidates", lines=True),
            lambda: calls("choose"),
        ),
    }
    for python in (here, other):  # so that nothing is compiled meanwhile
        tournament(python, "mcts expectimax greedy random --deals=1")
    random_rollouts()
    for name, (first, second) in pairs.items():
        rates = [(first(), second()) for _ in range(arguments.rounds)]
        ours, theirs = map(statistics.median, zip(*rates, strict=True))
        ratios = sorted(one / two for one, two in rates)
        spread = f"{statistics.median(ratios):.2f}× ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"{name}: {ours:,.0f}/s against {theirs:,.0f}/s, {spread}", flush=True)


if __name__ == "__main__":
    main()

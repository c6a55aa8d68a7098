"""How the default review agrees with a search 100 times as long.

python benchmarks/review_verdicts.py deep.jsonl [--positions 300]

The long searches are kept in the named file, so a run can be stopped and resumed. Each position is
one decision, picked at random, of a game of its own.
"""

import argparse
import json
import random
import statistics
import time
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.stats import binomtest

from bots import create_bot
from bots.evaluator import evaluator_version
from potion_ai import Game, Move, Position
from potion_ai.review.grades import grade_among, is_forced
from tournaments.studies.review.method import Method

PLAYERS = ("greedy", "expectimax:depth=2", "mcts:sims=200")
BLUNDER = 0.15


def decision_of(number):
    rng = random.Random(number)
    game = Game(seed=700_000 + number)
    bots = [create_bot(rng.choice(PLAYERS), seed=number) for _ in range(2)]
    decisions = []
    while not game.position.is_over:
        if not is_forced(game.position):
            decisions.append(game.position)
        game.play(bots[game.position.mover].choose(game.position))
    return rng.choice(decisions)


def search_deeply(path, first, positions):
    """Each position with the long search's value for every move, best first."""
    lines = path.read_text().splitlines() if path.exists() else []
    evaluator = Method(effort=100, seed=1).evaluator()
    for number in range(len(lines), positions):
        position, began = decision_of(first + number), time.process_time()
        values = {str(c.move): c.value for c in evaluator.candidates(position)}
        entry = {"position": str(position), "values": values, "evaluator": evaluator_version()}
        lines.append(json.dumps(entry | {"seconds": time.process_time() - began}))
        with path.open("a") as file:
            print(lines[-1], file=file)
    entries = list(map(json.loads, lines[:positions]))
    if any(entry["evaluator"] != evaluator_version() for entry in entries):
        raise SystemExit(f"{path} was made by another evaluator")
    return entries


def report(label, hits):
    low, high = binomtest(sum(hits), len(hits)).proportion_ci()
    share = statistics.fmean(hits)
    print(f"{label}: {sum(hits)} of {len(hits)}, {share:.1%} ({low:.1%} to {high:.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--positions", type=int, default=300)
    parser.add_argument("--first", type=int, default=0, help="tuning used 10000 and up")
    options = parser.parse_args()
    entries = search_deeply(options.file, options.first, options.positions)
    evaluator, rng = Method().evaluator(), random.Random(0)
    planted, accused, every_blunder, gaps, seconds = [], [], Counter(), [], 0.0
    for entry in entries:
        position, values = Position.parse(entry["position"]), entry["values"]
        began = time.process_time()
        candidates = evaluator.candidates(position)
        seconds += time.process_time() - began
        grades = {move: grade_among(position, Move.parse(move), candidates) for move in values}
        losses = {move: max(values.values()) - value for move, value in values.items()}
        accused.append(grades[next(iter(values))].is_error)
        if blunders := [move for move, loss in losses.items() if loss >= BLUNDER]:
            planted.append(grades[rng.choice(blunders)].verdict in ("mistake", "blunder"))
            every_blunder.update(grades[move].verdict for move in blunders)
        gaps += [abs(grades[move].loss - loss) for move, loss in losses.items() if loss < BLUNDER]
    longer = sum(entry["seconds"] for entry in entries) / seconds
    print(f"{len(entries)} positions; the long search took {longer:.0f} times as long")
    report("planted blunders called a mistake or blunder", planted)
    report("the long search's best moves called errors", accused)
    print("verdicts on every blunder of these positions:", dict(every_blunder.most_common()))
    points = ", ".join(f"{100 * gap:.1f}" for gap in np.quantile(gaps, [0.5, 0.9, 0.95, 0.99]))
    print(f"other moves' losses differ between the searches by {points} points (50/90/95/99%)")


if __name__ == "__main__":
    main()

"""Whether a review's account adds up, and whether its luck averages zero.

python benchmarks/review_account.py [--games 40] [--rule fair --rule players=4]

A step is unexplained by as much as the mover's chances move beyond its loss and its luck.
"""

import argparse
import functools
import time
from collections import Counter

import numpy as np
from parallel import on_all_cores

from bots import create_bot
from bots.analysis.game_review import review_moves
from bots.analysis.luck import par_of
from bots.analysis.method import Method
from potion_ai import Game
from potion_ai.rules.house_rules import rules_from


def account(rules, seed):
    game, bots = Game(rules, seed), [create_bot("greedy"), create_bot("mcts:sims=100", seed)]
    while not game.position.is_over:
        game.play(bots[(game.position.mover + seed) % 2].choose(game.position))
    analyzer, par, began = Method().analyzer(), par_of(rules), time.process_time()
    review = review_moves(game.start, game.moves, analyzer, par=par)
    seconds, chances = time.process_time() - began, np.array(review.chances)
    steps = [
        chances[m.number, m.seat]
        - chances[m.number - 1, m.seat]
        + m.grade.loss
        - (m.luck[m.seat] if m.luck else 0)
        for m in review.moves
    ]
    luck = [move.luck[move.seat] for move in review.moves if move.luck]
    return 100 * np.abs(steps), luck, seconds, [move.grade.cause for move in review.errors()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--first", type=int, default=5000, help="the first game's seed")
    parser.add_argument("--rule", action="append")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.games)
    accounts = on_all_cores(functools.partial(account, rules_from(options.rule)), seeds)
    steps, lucks, seconds, causes = zip(*accounts, strict=True)
    luck, worst = 100 * np.concatenate(lucks), np.array(list(map(max, steps)))
    print(f"unexplained: {np.mean(list(map(sum, steps))):.1f} points a game")
    print(f"no step off by over 5: {sum(worst <= 5)} of {len(worst)}, at most {max(worst):.0f}")
    print(f"luck of a draw: {luck.mean():+.1f} ± {1.96 * luck.std() / len(luck) ** 0.5:.1f} points")
    print(f"seconds of CPU: median {np.median(seconds):.1f}, most {max(seconds):.1f}")
    print("causes:", dict(Counter(cause for game in causes for cause in game).most_common()))

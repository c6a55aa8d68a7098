"""Makes `seeds/puzzles/rated.jsonl` from self-play.

python benchmarks/mine_puzzles.py [--games 600]

A puzzle is a position in which a level's own move is a mistake and few moves will do, first by a
review's search and then by rollouts. Its theme is that mistake's cause. Its rating is the one that
best explains which levels solve it, so it is model-labelled.
"""

import argparse
import random
from collections import Counter

import numpy as np
from parallel import on_all_cores

from bots import create_bot
from bots.analysis.grades import BANDS, distinct, grade_among, is_forced
from bots.analysis.method import ROLLOUT_BOT, Method
from bots.analysis.rollouts import rank_by_rollouts
from bots.specs.levels import LEVELS
from potion_ai import Game
from potion_ai.records.decisions import Decision, write_decisions
from potion_ai.support.files.folders import seeds_folder

GAMES, MOST_ROLLED_OUT, PER_THEME = 128, 5, 20
RATINGS = np.arange(500, 1700, 10)


def suspects(seed):
    """Where a level's move looks like a mistake with a cause, by a short search."""
    dice, analyzer = random.Random(seed), Method(effort=0.03).analyzer()
    game, found = Game(seed=800_000_000 + seed), []
    bots = [create_bot(dice.choice(LEVELS[1:4]).spec, seed) for _ in range(2)]
    while not (position := game.position).is_over:
        move = game.play(bots[position.mover].choose(position)).bare
        if not is_forced(position) and dice.random() < 0.6:
            candidates = analyzer.candidates(position)
            grade = grade_among(position, move, candidates, analyzer)
            if grade.loss >= BANDS["blunder"] and grade.cause not in (None, "other"):
                found.append((position, move, grade.cause))
    return found


def checked(suspect):
    position, played, cause = suspect
    analyzer = Method().analyzer()
    candidates = analyzer.candidates(position)
    if grade_among(position, played, candidates, analyzer).cause != cause:
        return None
    each = distinct(position, candidates)
    near = [c.move for c in each if c.value > each[0].value - BANDS["blunder"]]
    if len(near) > min(MOST_ROLLED_OUT, len(each) / 2):
        return None
    rolled = rank_by_rollouts(position, GAMES, ROLLOUT_BOT, among=[*near, played], jobs=1)
    by_rollouts, shift = {c.move: c.value for c in rolled}, rolled[0].value - each[0].value
    values = {c.move: by_rollouts.get(c.move, min(max(c.value + shift, 0), 1)) for c in each}
    puzzle = Decision(position, values, played, cause)
    if puzzle.loss_of(played) < BANDS["blunder"] or puzzle.loss_of(each[0].move) > 0.02:
        return None
    return Decision(position, values, played, cause, "self-play", rating_of(puzzle))


def rating_of(puzzle):
    likelihood = np.exp(-0.5 * ((RATINGS - 1000) / 300) ** 2)
    for level in LEVELS[:-1]:
        for seed in range(4):
            move = create_bot(level.spec, seed).choose(puzzle.position)
            solves = 1 / (1 + 10 ** ((RATINGS - level.rating) / 400))
            likelihood *= solves if puzzle.loss_of(move) < BANDS["inaccuracy"] else 1 - solves
    return int(RATINGS[likelihood.argmax()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=600)
    themes, chosen = Counter(), []
    for found in on_all_cores(suspects, range(parser.parse_args().games)):
        for suspect in found:
            themes[suspect[2]] += 1
            chosen += [suspect] * (themes[suspect[2]] <= 2 * PER_THEME)
    puzzles = list(filter(None, on_all_cores(checked, chosen)))
    about = f"Model-labelled puzzles from self-play, checked by rollouts of {ROLLOUT_BOT}"
    (seeds_folder() / "puzzles").mkdir(exist_ok=True)
    write_decisions(seeds_folder() / "puzzles" / "rated.jsonl", puzzles, about)
    print(len(puzzles), dict(Counter(puzzle.cause for puzzle in puzzles)))

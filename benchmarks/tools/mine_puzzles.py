"""Make `seeds/puzzles/rated.jsonl` from self-play.

A puzzle is a position in which a level's own move is a blunder and few moves are good, first by a
review's search and then by rollouts. Its theme is the blunder's cause. Its rating is the one that
best explains which levels solve it, so it is model-labelled.
"""

import argparse
import random
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.parts import built_in_bot, on_all_cores
from bots.analysis.analyzer import Analyzer
from bots.analysis.grades import distinct, grade_among, is_forced
from bots.analysis.method import ROLLOUT_BOT, Method
from bots.analysis.racing import rank_by_rollouts
from bots.analysis.verdicts import BANDS
from bots.kernels import prepare
from bots.specs.kinds import LEVELS
from potion_ai import Game, Move, Position
from potion_ai.records.decisions import Decision, write_decisions
from potion_ai.support.files.folders import seeds_folder

ROLLOUT_GAMES = 128
MAX_GOOD_MOVES = 5
MAX_CHECKED_PER_THEME = 40
RATINGS = np.arange(500, 1700, 10)


class Blunder(NamedTuple):
    position: Position
    move: Move
    cause: str


def find_blunders(seed: int) -> list[Blunder]:
    """Play a game between two levels. Return the moves that a short search calls blunders."""
    rng, analyzer = random.Random(seed), Analyzer(Method(effort=0.03))
    game, blunders = Game(seed=800_000_000 + seed), []
    bots = [built_in_bot(rng.choice(LEVELS[1:4]).spec, seed) for _ in range(2)]
    while not (position := game.position).is_over:
        move = game.play(bots[position.mover].choose(position)).bare
        if not is_forced(position) and rng.random() < 0.6:
            grade = grade_move(position, move, analyzer)
            if grade.loss >= BANDS["blunder"] and grade.cause and grade.cause != "other":
                blunders.append(Blunder(position, move, grade.cause))
    return blunders


def make_puzzle(blunder: Blunder) -> Decision | None:
    """Return the puzzle, if a full search and rollouts both confirm the blunder."""
    position, played, cause = blunder
    analyzer = Analyzer()
    candidates = analyzer.candidates(position)
    if grade_among(position, played, candidates, analyzer).cause != cause:
        return None
    ranked = distinct(position, candidates)
    good = [c.move for c in ranked if c.value > ranked[0].value - BANDS["blunder"]]
    if len(good) > min(MAX_GOOD_MOVES, len(ranked) / 2):
        return None
    rolled = rank_by_rollouts(position, ROLLOUT_GAMES, ROLLOUT_BOT, among=[*good, played], jobs=1)
    by_rollouts, shift = {c.move: c.value for c in rolled}, rolled[0].value - ranked[0].value
    values = {c.move: by_rollouts.get(c.move, min(max(c.value + shift, 0), 1)) for c in ranked}
    puzzle = Decision(position, values, played, cause)
    if puzzle.loss_of(played) < BANDS["blunder"] or puzzle.loss_of(ranked[0].move) > 0.02:
        return None
    return Decision(position, values, played, cause, "self-play", rating_of(puzzle))


def rating_of(puzzle: Decision) -> int:
    """Return the most likely rating, given which levels solve the puzzle."""
    likelihood: NDArray[np.float64] = np.exp(-0.5 * ((RATINGS - 1000) / 300) ** 2)
    for level in LEVELS[:-1]:
        for seed in range(4):
            move = built_in_bot(level.spec, seed).choose(puzzle.position)
            solves = 1 / (1 + 10 ** ((RATINGS - level.rating) / 400))
            likelihood *= solves if puzzle.loss_of(move) < BANDS["inaccuracy"] else 1 - solves
    return int(RATINGS[likelihood.argmax()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=600)
    games = parser.parse_args().games
    prepare()
    themes: Counter[str] = Counter()
    chosen = []
    for blunders in on_all_cores(find_blunders, range(games)):
        for blunder in blunders:
            themes[blunder.cause] += 1
            if themes[blunder.cause] <= MAX_CHECKED_PER_THEME:
                chosen.append(blunder)
    puzzles = [puzzle for puzzle in on_all_cores(make_puzzle, chosen) if puzzle]
    about = f"Model-labelled puzzles from self-play, checked by rollouts of {ROLLOUT_BOT}"
    write_decisions(seeds_folder() / "puzzles" / "rated.jsonl", puzzles, about)
    print(len(puzzles), dict(Counter(puzzle.cause for puzzle in puzzles)))


if __name__ == "__main__":
    main()

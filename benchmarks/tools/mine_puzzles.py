"""Label `seeds/puzzles/rated.jsonl` again, and add puzzles from self-play until it has a size.

A puzzle is a position in which a level's own move is a blunder and few moves are good. Its theme is
the blunder's cause. Its rating is the one that best explains which levels solve it, so it is
model-labelled. Progress in puzzles is stored by position, so it outlives new labels.
"""

import argparse
import itertools
import random

import numpy as np
from numpy.typing import NDArray

from benchmarks.parts import built_in_bot, on_all_cores
from bots import evaluate
from bots.analysis.analyzer import Analyzer
from bots.analysis.grades import distinct, grade_move, is_forced
from bots.analysis.method import Method
from bots.analysis.puzzles import compare_in
from bots.analysis.verdicts import BANDS
from bots.kernels import prepare
from bots.specs.kinds import LEVELS
from potion_ai import Game
from potion_ai.records.decisions import Decision, read_decisions, write_decisions
from potion_ai.support.files.folders import seeds_folder

FILE = seeds_folder() / "puzzles" / "rated.jsonl"
ABOUT = "Model-labelled puzzles from self-play, checked by the review's searches and rollouts"
MAX_GOOD_MOVES = 3
RATINGS = np.arange(500, 1700, 10)
GAMES_AT_ONCE = 40


def puzzle_of_game(seed: int) -> Decision | None:
    """Play a game between two levels, and try to make a puzzle of one of its blunders."""
    rng, rough = random.Random(seed), Analyzer(Method(effort=0.03))
    game, suspects = Game(seed=810_000_000 + seed), []
    bots = [built_in_bot(rng.choice(LEVELS[1:4]).spec, seed) for _ in range(2)]
    while not (position := game.position).is_over:
        move = game.play(bots[position.mover].choose(position)).bare
        if move.spots and not is_forced(position):
            before, after = evaluate([position, game.position])[:, position.mover]
            if before - after > BANDS["mistake"] and rough.compare(position, move).loss > 0.2:
                suspects.append(Decision(position, played=move))
    return labelled(rng.choice(suspects)) if suspects else None


def labelled(puzzle: Decision) -> Decision | None:
    """The puzzle with the analyzer's labels, if the analyzer confirms it."""
    position, played, analyzer = puzzle.position, puzzle.played, Analyzer()
    assert played
    grade = grade_move(position, played, analyzer)
    if grade.verdict != "blunder" or grade.cause in (None, "other"):
        return None
    ranked = distinct(position, analyzer.candidates(position, [played], MAX_GOOD_MOVES + 1))
    values = {each.move: each.value for each in ranked[: MAX_GOOD_MOVES + 1]}
    good = [move for move in values if ranked[0].value - values[move] < BANDS["inaccuracy"]]
    if len(good) > min(MAX_GOOD_MOVES, len(ranked) / 2):
        return None
    values[played] = ranked[0].value - grade.loss
    rating = rating_of(Decision(position, values), analyzer)
    return Decision(position, values, played, grade.cause or "", "self-play", rating)


def rating_of(puzzle: Decision, analyzer: Analyzer) -> int:
    """Return the most likely rating, given which levels solve the puzzle."""
    likelihood: NDArray[np.float64] = np.exp(-0.5 * ((RATINGS - 1000) / 300) ** 2)
    for level in LEVELS[:-1]:
        for seed in range(4):
            move = built_in_bot(level.spec, seed).choose(puzzle.position)
            solves = 1 / (1 + 10 ** ((RATINGS - level.rating) / 400))
            is_error = compare_in(puzzle, move, analyzer).verdict in BANDS
            likelihood *= 1 - solves if is_error else solves
    return int(RATINGS[likelihood.argmax()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int)
    parser.add_argument("--keep-labels", action="store_true", help="only add puzzles, or resume")
    arguments = parser.parse_args()
    prepare()
    puzzles = read_decisions(FILE)
    if not arguments.keep_labels:
        puzzles = list(filter(None, on_all_cores(labelled, puzzles)))
    for first in itertools.count(len(puzzles) * GAMES_AT_ONCE, GAMES_AT_ONCE):
        write_decisions(FILE, puzzles, ABOUT)
        if len(puzzles) >= arguments.size:
            return
        known = {puzzle.position for puzzle in puzzles}
        found = on_all_cores(puzzle_of_game, range(first, first + GAMES_AT_ONCE))
        puzzles += [puzzle for puzzle in found if puzzle and puzzle.position not in known]


if __name__ == "__main__":
    main()

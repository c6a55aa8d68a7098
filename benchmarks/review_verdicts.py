"""How the default review's verdicts agree with the rollouts of the frozen set.

python benchmarks/review_verdicts.py
"""

import numpy as np
from frozen_set import both, load
from parallel import on_all_cores

from potion_ai.review.grades import BANDS, grade_among
from tournaments.reports.figures import with_margin
from tournaments.stats.intervals import estimate_share
from tournaments.studies.review.method import Method


def verdicts(pair):
    """Whether the best move is called an error, and whether each blunder is called one at least."""
    decision, evaluator = both(pair), Method().evaluator()
    candidates = evaluator.candidates(decision.position)

    def grade(move):
        return grade_among(decision.position, move, candidates, evaluator)

    blunders = [move for move in decision.values if decision.loss_of(move) >= BANDS["blunder"]]
    found = [grade(move).verdict in ("mistake", "blunder") for move in blunders]
    return grade(max(decision.values, key=decision.values.get)).is_error, found


def report(label, hits, trials):
    share = with_margin(estimate_share(np.array(hits, float), np.array(trials, float)))
    print(f"{label}: {sum(hits):,} of {sum(trials):,}, {share}")


if __name__ == "__main__":
    accused, found = zip(*on_all_cores(verdicts, load()), strict=True)
    report("blunders called a mistake or blunder", list(map(sum, found)), list(map(len, found)))
    report("best moves called errors", accused, [1] * len(accused))

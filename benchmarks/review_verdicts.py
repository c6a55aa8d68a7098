"""How the default review's verdicts agree with the rollouts of the frozen set.

    python benchmarks/review_verdicts.py [--appeals N]

The set's labels are not perfect either. An appeal rolls out a case in which the two differ again,
with a far stronger bot, to see which of them is nearer. It takes about half a minute of one core.
"""

import argparse
import random
from typing import NamedTuple

import numpy as np
from frozen_set import both, load
from parallel import on_all_cores

from bots.analysis.grades import BANDS, grade_among
from bots.analysis.method import Method
from bots.analysis.rollouts import rank_by_rollouts
from potion_ai import Move, Position
from tournaments.reports.formatting import with_margin
from tournaments.stats.intervals import estimate_share

APPEAL = {"games": 160, "bot": "champion:sims=50", "lead": "champion:sims=10000", "seed": 2}


class Case(NamedTuple):
    """A verdict on a move, which the review or the set says is worse than `better`."""

    is_agreed: bool
    position: Position
    move: Move
    better: Move


def verdicts(pair):
    """The case of the best move, and those of the blunders."""
    decision, analyzer = both(pair), Method().analyzer()
    position, best = decision.position, max(decision.values, key=decision.values.get)
    candidates = analyzer.candidates(position)

    def grade(move):
        return grade_among(position, move, candidates, analyzer)

    blunders = [
        Case(grade(move).verdict in ("mistake", "blunder"), position, move, best)
        for move in decision.values
        if decision.loss_of(move) >= BANDS["blunder"]
    ]
    return Case(not grade(best).is_error, position, best, candidates[0].move), blunders


def loss_on_appeal(case):
    move, better = (
        rank_by_rollouts(case.position, among=[move], jobs=1, **APPEAL)[0].value
        for move in (case.move, case.better)
    )
    return better - move


def report(label, hits, trials):
    share = with_margin(estimate_share(np.array(hits, float), np.array(trials, float)))
    print(f"{label}: {sum(hits):,} of {sum(trials):,}, {share}", flush=True)


def appeal(label, cases, count, band):
    lost = [case for case in cases if not case.is_agreed and case.position.rules.players == 2]
    chosen = random.Random(0).sample(lost, min(count, len(lost)))
    losses = np.array(list(on_all_cores(loss_on_appeal, chosen)))
    print(
        f"on appeal, {len(chosen)} two-player {label} lose {100 * losses.mean():.1f} points on "
        f"average, and {sum(losses >= BANDS[band])} lose {100 * BANDS[band]:.0f} or more"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--appeals", type=int, default=0, help="so many of each kind")
    appeals = parser.parse_args().appeals
    bests, blunders = zip(*on_all_cores(verdicts, load()), strict=True)
    found = [sum(case.is_agreed for case in cases) for cases in blunders]
    report("blunders called a mistake or blunder", found, list(map(len, blunders)))
    report("best moves called errors", [not case.is_agreed for case in bests], [1] * len(bests))
    if appeals:
        missed = [case for cases in blunders for case in cases]
        appeal("missed blunders", missed, appeals, "blunder")
        appeal("accused best moves", bests, appeals, "inaccuracy")

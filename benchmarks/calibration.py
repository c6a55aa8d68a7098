"""Winning chances against results: of the turns given about 70%, were about 70% won?

python benchmarks/calibration.py RESULTS_FOLDER...
"""

import sys

import numpy as np

from bots.analysis.analyzer import create_analyzer
from potion_ai import read_games

BINS = 10


def main(path: str) -> None:
    analyzer, games = create_analyzer(), []
    for record in read_games(path):
        sums = np.zeros((3, BINS))  # by bin: turns, their chances, their results
        for position in record.positions():
            if position.phase == "take":
                for seat, chances in enumerate(analyzer.chances(position)):
                    result = (seat in record.winners) / len(record.winners)
                    sums[:, min(int(chances * BINS), BINS - 1)] += 1, chances, result
        games.append(sums)
    turns, chances, results = np.moveaxis(np.array(games), 1, 0)
    gaps = (results - chances).sum(0) / turns.sum(0)
    errors = np.sqrt(((results - chances - gaps * turns) ** 2).sum(0)) / turns.sum(0)
    print(f"{path}: {len(games)} games; won less predicted, in points, by tenths")
    print("  ".join(f"{100 * g:+.1f}±{196 * e:.1f}" for g, e in zip(gaps, errors, strict=True)))
    mean = np.average(abs(gaps), weights=turns.sum(0))
    print(f"mean {100 * mean:.1f}, worst {100 * abs(gaps).max():.1f}")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        main(argument)

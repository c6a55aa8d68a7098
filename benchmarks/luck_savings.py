"""How many games luck-adjusted standings save for the same interval, and that luck averages zero.

python benchmarks/luck_savings.py [BOT BOT] [--deals 500]

An interval's square shrinks with the number of games, so the share saved is one minus the ratio of
the variances of a deal's score. Each deal is played from both seats, as in any tournament.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from potion_ai.records import GameIndex
from tournaments import Plan, run_tournament
from tournaments.analysis.reviews.luck_standings import adjusted_shares, luck_by_row
from tournaments.stats.results import win_shares


def saving(plain, adjusted):
    """With a bootstrap interval over the deals."""
    picks = np.random.default_rng(0).integers(len(plain), size=(2000, len(plain)))
    low, high = np.quantile(1 - adjusted[picks].var(1) / plain[picks].var(1), [0.025, 0.975])
    return f"{1 - adjusted.var() / plain.var():.0%} ({low:.0%} to {high:.0%})"


def mean(values):
    return f"{values.mean():.3f} ± {1.96 * values.std(ddof=1) / len(values) ** 0.5:.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=["expectimax:depth=2", "greedy"])
    parser.add_argument("--deals", type=int, default=500)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run_tournament(Plan.of(options.bots, deals=options.deals, seed=1), Path(folder), jobs=1)
        index, began = GameIndex(folder), time.process_time()
        tables = luck_by_row(index, jobs=1), adjusted_shares(index, jobs=1)
        seconds = time.process_time() - began
    is_first = index.rows["players"] == index.names.index(options.bots[0])
    tables = *tables, win_shares(index.rows["winners"].astype(int))
    luck, adjusted, plain = (table[is_first].reshape(-1, 2).mean(1) for table in tables)
    unpaired = tables[2][is_first].var() / 2
    print(f"{' against '.join(options.bots)}, {options.deals} deals")
    print(f"score {mean(plain)}, adjusted {mean(adjusted)}, luck {mean(luck)}")
    print(f"games saved: {saving(plain, adjusted)}")
    print(f"games saved against a fresh deal for every game: {1 - adjusted.var() / unpaired:.0%}")
    print(f"luck took {1000 * seconds / len(index):.1f} ms a game, unless it was kept")


if __name__ == "__main__":
    main()

"""How many games luck-adjusted standings save for the same interval, and that luck averages zero.

python benchmarks/luck_savings.py [BOT BOT] [--deals 300]

An interval's square shrinks with the number of games, so the share saved is one minus the ratio of
the variances of a deal's score. Each deal is played from both seats, as in a tournament.
"""

import argparse
import time

import numpy as np

from bots import create_bot
from potion_ai import Game
from potion_ai.records import GameRecord
from potion_ai.seeding import derive_seed
from tournaments.analysis.luck_standings import game_luck
from tournaments.analysis.method import Method
from tournaments.analysis.summary import share_of


def play(specs, deal):
    game = Game(seed=800_000 + deal)
    bots = [create_bot(spec, seed=derive_seed(deal, spec)) for spec in specs]
    while not game.position.is_over:
        game.play(bots[game.position.mover].choose(game.position))
    return GameRecord.of(game, specs)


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
    parser.add_argument("--deals", type=int, default=300)
    options = parser.parse_args()
    judge, seconds = Method().evaluator(), 0.0
    shares, luck = np.zeros((2, options.deals, 2))
    for deal in range(options.deals):
        for seat, specs in enumerate((options.bots, options.bots[::-1])):
            record, began = play(specs, deal), time.process_time()
            shares[deal, seat] = share_of(record, seat)
            luck[deal, seat] = game_luck(record, judge)[seat]
            seconds += time.process_time() - began
    plain, adjusted = shares.mean(1), (shares - luck).mean(1)
    print(f"{' against '.join(options.bots)}, {options.deals} deals")
    print(f"score {mean(plain)}, adjusted {mean(adjusted)}, luck {mean(luck.mean(1))}")
    print(f"games saved: {saving(plain, adjusted)}")
    print(f"games saved against unpaired games: {1 - adjusted.var() / (shares.var() / 2):.0%}")
    print(f"luck took {1000 * seconds / shares.size:.1f} ms a game")


if __name__ == "__main__":
    main()

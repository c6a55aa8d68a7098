"""Plain MCTS beside OpenSpiel's Python MCTS, which plays on our engine through the adapter.

python benchmarks/against_openspiel.py
"""

import time

from bots import create_bot
from bots.openspiel import OpenSpielMcts
from potion_ai import Game


def rate(make, sims: int, searches: int) -> float:
    make(2).choose(Game(seed=0).position)
    start = time.process_time()
    for deal in range(searches):
        make(sims).choose(Game(seed=deal).position)
    return sims * searches / (time.process_time() - start)


if __name__ == "__main__":
    ours = rate(lambda sims: create_bot(f"mcts:sims={sims},leaves=playouts", 0), 10_000, 50)
    theirs = rate(OpenSpielMcts, 500, 4)
    print(f"ours {ours:,.0f}/s   OpenSpiel {theirs:,.0f}/s   {ours / theirs:.0f}×")

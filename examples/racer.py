"""Your own evaluation in our MCTS: potion tournament examples/racer.py:Racer greedy"""

import random

import numpy as np
from numba import njit

from bots import create_bot
from potion_ai import Rules
from potion_ai.env import Encoding

ENCODING = Encoding(Rules())
PARTS, SIZE = ENCODING.parts, ENCODING.size
SCORES, POTIONS, CAULDRONS, MISSING = (
    PARTS[name].start for name in ("scores", "potions", "cauldrons", "missing")
)
POINTS = np.array([card.points for card in Rules().deck])


@njit
def worth(seen, seat):
    """Points so far, marbles in the cauldron, and the best card that is nearly paid for."""
    nearest = 0.0
    for card, points in enumerate(POINTS):
        missing = seen[MISSING + seat * len(POINTS) + card]
        nearest = max(nearest, points - 1.5 * missing if missing else 0.0)
    marbles = seen[CAULDRONS + 5 * seat : CAULDRONS + 5 * seat + 5].sum()
    return 0.2 * seen[SCORES + seat] + 0.1 * nearest + 0.22 * marbles + 0.5 * seen[POTIONS + seat]


@njit
def chances(seen):
    """The winning chances of the seat that takes next, which is seat 0 of the observation."""
    assert len(seen) == SIZE, "Racer knows only the standard game of two players"
    return 1 / (1 + np.exp(worth(seen, 1) - worth(seen, 0) - 0.3))


def Racer(sims=2000):
    return create_bot(f"mcts:sims={sims}", random.getrandbits(32), evaluator=chances)

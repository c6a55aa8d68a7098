"""Fit the heuristic's weights to two-player self-play by logistic regression, and print them.

python benchmarks/fit_heuristic.py
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from bots.evaluation import features
from bots.evaluation.outlook import HORIZON
from bots.training.games import play_round
from bots.weights import SHIPPED, load_weights
from potion_ai import Rules

# The heuristic's terms, read back from the network's inputs: (offset in a seat's rows, scale).
TERMS = {
    "_POINT": (0, 4),
    "_MARBLE": (2, 12),
    "_PLAN": (3, 12),
    "_FROM_MARKET": (4, 4),
    "_OUT_OF_REACH": (9, 2),
}


def seat_terms(inputs: np.ndarray, turn: int) -> list[np.ndarray]:
    rows = inputs[:, features._SEATS + turn * features.SEAT_ROWS :]
    to_end = rows[:, features._TO_END : features._TO_END + HORIZON + 1] @ np.arange(HORIZON + 1)
    return [*(rows[:, offset] * scale for offset, scale in TERMS.values()), to_end]


def main() -> None:
    weights = load_weights(SHIPPED)
    inputs, targets, _ = play_round(
        Rules(), weights, size=1 << 16, depth=1, varied=False, seed=0, jobs=2
    )
    differences = np.subtract(seat_terms(inputs, 0), seat_terms(inputs, 1))
    terms = np.vstack([differences, np.ones(len(inputs)), inputs[:, features._RULES + 4] * 8]).T

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        logits = terms @ fitted
        slope = terms.T @ (expit(logits) - targets[:, 0]) / len(terms)
        return np.mean(np.logaddexp(0, logits) - targets[:, 0] * logits), slope

    fitted = minimize(loss, np.zeros(terms.shape[1]), jac=True).x
    for name, weight in zip([*TERMS, "_PAIR_TO_END", "_TO_MOVE", "_REFILLED"], fitted, strict=True):
        print(f"{name} = {weight:.3f}")


if __name__ == "__main__":
    main()

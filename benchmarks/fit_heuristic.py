"""Fit the heuristic's weights to the champion's estimates by logistic regression, and print them.

python benchmarks/fit_heuristic.py
"""

import random

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from bots import create_bot
from bots.evaluation.eval_context import EvalContext
from bots.evaluation.heuristic import WEIGHTS, terms_of
from potion_ai import Game, Rules


def examples(games: int):
    """For turns about to end: the next seat's terms less the mover's, and its chances."""
    dice, decks = random.Random(0), [Rules(deck="apothecary"), Rules(), Rules(), Rules()]
    for seed in range(games):
        game, bot = Game(decks[seed % 4], seed), create_bot("champion:depth=1", seed)
        context = EvalContext.new()
        while (position := game.position).phase in ("take", "brew"):
            if position.phase == "brew":
                value = dict(bot.rank(position))[position.legal_moves()[-1]]
                first, second = terms_of(position._state, position.rules._packed, context)
                yield np.subtract(first, second), 1 - value
            wanders = dice.random() < 0.1
            game.play(dice.choice(position.legal_moves()) if wanders else bot.choose(position))


def main() -> None:
    terms, chances = map(np.array, zip(*examples(2000), strict=True))

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        logits = terms @ fitted
        slope = terms.T @ (expit(logits) - chances) / len(terms)
        return np.mean(np.logaddexp(0, logits) - chances * logits), slope

    fitted = minimize(loss, np.zeros(len(WEIGHTS)), jac=True).x
    print(fitted.round(3), f"error {np.std(expit(terms @ fitted) - chances):.3f}")
    print(np.array(WEIGHTS), f"error {np.std(expit(terms @ WEIGHTS) - chances):.3f} (in use)")


if __name__ == "__main__":
    main()

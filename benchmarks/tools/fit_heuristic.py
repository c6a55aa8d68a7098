"""Fit the heuristic's weights to the champion's values by logistic regression, and print them."""

import argparse
import random
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.parts import built_in_bot
from bots.evaluation.eval_context import EvalContext
from bots.evaluation.heuristic import WEIGHTS, terms_of
from potion_ai import Game, Rules
from potion_ai.internal import engine_rules, engine_state


def examples(games: int) -> Iterator[tuple[Any, float]]:
    """For each turn's end, yield the next seat's terms minus the mover's, and its chances."""
    rng, rule_sets = random.Random(0), [Rules(deck="apothecary"), Rules(), Rules(), Rules()]
    for seed in range(games):
        game, bot = Game(rule_sets[seed % 4], seed), built_in_bot("champion:depth=1", seed)
        context = EvalContext.new()
        while (position := game.position).phase in ("take", "brew"):
            if position.phase == "brew":
                value = next(c.value for c in bot.candidates(position) if c.move.kind == "end")
                first, second = terms_of(engine_state(position), engine_rules(game.rules), context)
                yield np.subtract(first, second), 1 - value
            explores = rng.random() < 0.1
            game.play(rng.choice(position.legal_moves()) if explores else bot.choose(position))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    terms, chances = map(np.array, zip(*examples(parser.parse_args().games), strict=True))

    def loss(weights: Any) -> tuple[float, Any]:
        logits = terms @ weights
        gradient = terms.T @ (expit(logits) - chances) / len(terms)
        return np.mean(np.logaddexp(0, logits) - chances * logits), gradient

    fitted = minimize(loss, np.zeros(len(WEIGHTS)), jac=True).x
    print(fitted.round(3), f"error {np.std(expit(terms @ fitted) - chances):.3f}")
    print(np.array(WEIGHTS), f"error {np.std(expit(terms @ WEIGHTS) - chances):.3f} (in use)")


if __name__ == "__main__":
    main()

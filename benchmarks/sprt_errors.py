"""How often the SPRT accepts the wrong hypothesis, in simulated matches.

    python benchmarks/sprt_errors.py [--runs 500]

Deals follow the real schedule, the seats are unequal, and the candidate is exactly as strong as H0
says or exactly as H1 says. With alpha = beta = 0.05, each error should come about 5% of the time.
"""

import argparse
import itertools

import numpy as np

from tests.support.simulated_sprt import run_tests
from tournaments.planning.sprt import Sprt


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    runs = parser.parse_args().runs
    print("| Model | Players | H1 accepted under H0 | H0 accepted under H1 | Mean deals |")
    print("|---|---|---|---|---|")
    for model, players in itertools.product(("logistic", "normalized"), (2, 3, 4)):
        test = Sprt(0, 50, model=model)
        under_h0, under_h1 = (run_tests(test, players, elo, runs) for elo in (0, 50))
        alpha = np.mean([result.verdict == "H1" for result in under_h0])
        beta = np.mean([result.verdict == "H0" for result in under_h1])
        deals = np.mean([result.deals for result in under_h0 + under_h1])
        print(f"| {model} | {players} | {alpha:.1%} | {beta:.1%} | {deals:.0f} |", flush=True)


if __name__ == "__main__":
    main()

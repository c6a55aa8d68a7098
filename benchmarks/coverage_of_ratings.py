"""How often the standings' 95% intervals hold the true rating, in simulated tournaments.

python benchmarks/coverage_of_ratings.py [--runs 1000]
"""

import argparse
import itertools

from tests.support.simulated_ratings import Case, coverage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    sizes = (1, 3, 10, 30, 200)
    fields = [
        (2, (0, 60)),
        (2, (0, 600)),
        (2, (0, 550, 650, 750)),
        (3, (0, 60)),
        (3, (0, 100, 200)),
        (4, (0, 50, 100, 150, 200)),
        (4, (0, 550, 650, 750)),
    ]
    print("| Seats | True Elo | Luck |", " | ".join(f"{size} deals" for size in sizes), "|")
    print("|---" * (3 + len(sizes)) + "|")
    for (seats, elos), luck in itertools.product(fields, ("none", "seat", "bot")):
        cells = (f"{coverage(Case(seats, elos, size, luck), runs):.1%}" for size in sizes)
        print(f"| {seats} | {', '.join(map(str, elos))} | {luck} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

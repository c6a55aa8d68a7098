"""Playouts and plain MCTS simulations beside the C baseline, in turns, on one core.

    python benchmarks/against_c.py [ROUNDS]

Needs gcc and an x86-64 processor with BMI2.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from bots.bench import run_bench
from potion_ai import Rules

SOURCE = Path(__file__).parent / "baseline" / "baseline.c"


def c_rate(program: Path, *arguments: str) -> float:
    rows = ((*card.needs, card.points, card.stars) for card in Rules().deck)
    deck = "\n".join(" ".join(map(str, row)) for row in rows)
    done = subprocess.run(
        [program, *arguments], input=deck, text=True, capture_output=True, check=True
    )
    return float(done.stdout.split()[0])


def main(rounds: int) -> None:
    rates: dict[str, list[tuple[float, float]]] = {"playouts": [], "simulations": []}
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "baseline"
        subprocess.run(["gcc", "-O3", "-march=native", SOURCE, "-o", program, "-lm"], check=True)
        for _ in range(rounds):
            ours = run_bench()
            rates["playouts"].append(
                (ours.playouts_per_second, c_rate(program, "playouts", "1000000"))
            )
            rates["simulations"].append(
                (ours.simulations_per_second, c_rate(program, "sims", "10000"))
            )
    for work, pairs in rates.items():
        engine, baseline = map(statistics.median, zip(*pairs, strict=True))
        ratios = sorted(mine / theirs for mine, theirs in pairs)
        print(
            f"{work:12} {engine:10,.0f}/s   C {baseline:10,.0f}/s   "
            f"{statistics.median(ratios):.2f}× ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        )
    print(ours)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)

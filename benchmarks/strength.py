"""The matches behind the figures of strength. Each is a tournament, so a stopped run resumes.

    python benchmarks/strength.py FOLDER [basics] [levels] [champion] [variety] [curve] [goal]

`curve` also draws docs/images/rating-by-time.svg, and needs Matplotlib.
"""

import json
import math
import subprocess
import sys
from pathlib import Path

from bots.levels import LEVELS

SEED = "20261225"  # deals that no training or tuning has met
PICTURE = Path(__file__).parents[1] / "docs" / "images" / "rating-by-time.svg"
TIMES = (0.3, 1, 3, 10, 30)
SEARCHERS = {"champion": "#b5179e", "mcts": "#1971c2", "expectimax": "#2f9e44"}
VARIETY = ("players=3", "players=4", "collision", "deep", "deck=apothecary")
MATCHES = {
    "basics": [
        "greedy random --deals 1000",
        "expectimax:depth=3 greedy --deals 1000",
        "mcts:sims=1000 greedy --deals 1000",
        "expectimax:depth=3 expectimax:depth=2 --deals 1000",
        "mcts:sims=1000 mcts:sims=100 --deals 1000",
    ],
    "champion": [
        "champion:ms=10 mcts:ms=10 --deals 1000",
        "champion:ms=10 mcts:ms=100 --deals 1000",
    ],
    "variety": [f"champion:ms=2 mcts:ms=2 --deals 500 --rule {rule}" for rule in VARIETY],
    "goal": ["champion:ms=10 mcts:ms=1000 --deals 200"],
}


def play(folder: Path, line: str) -> dict[str, dict[str, float]]:
    out = folder / "".join(c if c.isalnum() else "-" for c in line)[:120]
    command = ["potion", "tournament", *line.split(), "--seed", SEED, "--out", out, "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    return {row["name"]: row for row in json.loads(done.stdout)["standings"]}


def elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def show_matches(folder: Path, lines: list[str]) -> None:
    for line in lines:
        rows = play(folder, line)
        first, second = (rows[name] for name in line.split()[:2])
        # A rating is the distance from the mean of the two, so the gap's interval is twice as wide.
        gap, error = first["elo"] - second["elo"], first["elo_high"] - first["elo_low"]
        print(f"{line:72} {first['score']:.1%}  {gap:+.0f} ± {error:.0f} Elo", flush=True)


def show_levels(folder: Path) -> None:
    specs = [level.spec for level in LEVELS]
    rows = play(folder, " ".join(specs) + " --deals 100")
    for level, spec in zip(LEVELS, specs, strict=True):
        row = rows[spec]
        rating, error = row["elo"] - rows["greedy"]["elo"], (row["elo_high"] - row["elo_low"]) / 2
        print(f"{level.name:12} {spec:24} {1000 + rating:.0f} ± {error:.0f}", flush=True)


def show_curve(folder: Path) -> None:
    from matplotlib.figure import Figure

    sweeps = [f"{kind}:ms={','.join(map(str, TIMES))}" for kind in SEARCHERS]
    rows = play(folder, f"greedy {' '.join(sweeps)} novice random --gauntlet --deals 200")
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for kind, colour in SEARCHERS.items():
        points = [rows[f"{kind}:ms={ms}"] for ms in TIMES]
        ratings = [elo(row["score"]) for row in points]
        errors = [(row["elo_high"] - row["elo_low"]) / 2 for row in points]
        axes.errorbar(TIMES, ratings, errors, color=colour, marker="o", capsize=3, label=kind)
        print(kind, [f"{r:+.0f}±{e:.0f}" for r, e in zip(ratings, errors, strict=True)])
    others = ", ".join(f"{name} {elo(rows[name]['score']):+.0f}" for name in ("novice", "random"))
    axes.axhline(0, color="grey", label=f"greedy ({others})")
    axes.set(xscale="log", xlabel="milliseconds a decision", ylabel="Elo above greedy")
    axes.set_xticks(TIMES, [str(ms) for ms in TIMES])
    axes.legend(loc="lower right")
    figure.savefig(PICTURE, metadata={"Date": None})
    print(others)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for part in sys.argv[2:] or ["basics", "levels", "champion", "variety", "curve"]:
        if part in MATCHES:
            show_matches(folder, MATCHES[part])
        else:
            {"levels": show_levels, "curve": show_curve}[part](folder)

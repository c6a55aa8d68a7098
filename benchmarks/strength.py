"""The matches behind the figures of strength. Each is a tournament, so a stopped run resumes.

    python benchmarks/strength.py FOLDER PART... [--release RELEASE/bin/python]

`release` plays the champion of another installation, which enters as a program.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path

from bots.specs.levels import LEVELS

POTION = Path(sys.executable).with_name("potion")
SEED = "20261225"  # deals that no training or tuning has met
MATCHES = {
    "basics": [
        "greedy random --deals 1000",
        "expectimax:depth=3 greedy --deals 1000",
        "mcts:sims=1000 greedy --deals 1000",
    ],
    "champion": [
        "champion:ms=10 mcts:ms=10 --deals 1000",
        "champion:ms=10 mcts:ms=10 --deals 1000 --rule fair",
    ],
    "release": [
        "champion:ms=10 'release=exec:{program} champion:ms=10' --deals 4000",
        "champion:ms=2 'release=exec:{program} champion:ms=2' --deals 300 --rule players=3",
        "champion:ms=2 'release=exec:{program} champion:ms=2' --deals 150 --rule players=4",
    ],
    "budgets": [
        f"champion:sims=300 champion:sims=10 --deals 600 --rule {rules}"
        for rules in ("standard", "fair")
    ],
    "time-odds": ["champion:ms=10 mcts:ms=1000 --deals 200"],
}


def play(folder: Path, line: str, anchor: str, program: str = "") -> dict[str, dict[str, float]]:
    """The standings, in which ratings and their intervals are those of the gap to `anchor`."""
    out = folder / "".join(c if c.isalnum() else "-" for c in line)[:120]
    words = [word.format(program=program) for word in shlex.split(line)]
    for command in (
        ["tournament", *words, "--seed", SEED, "--out", out],
        ["standings", out, "--anchor", f"{anchor}=0"],
    ):
        done = subprocess.run([POTION, *command, "--json"], stdout=subprocess.PIPE, check=True)
    return {row["name"]: row for row in json.loads(done.stdout)["standings"]}


def show_match(folder: Path, line: str, program: str) -> None:
    first, second, *_ = shlex.split(line)
    row = play(folder, line, second.partition("=exec:")[0], program)[first]
    error = (row["elo_high"] - row["elo_low"]) / 2
    print(f"{line:84} {row['score']:.1%}  {row['elo']:+.0f} ± {error:.0f} Elo", flush=True)


def show_levels(folder: Path) -> None:
    specs = [level.spec for level in LEVELS]
    rows = play(folder, " ".join(specs) + " --deals 100", "greedy")
    for level, spec in zip(LEVELS, specs, strict=True):
        row = rows[spec]
        rating, error = row["elo"], (row["elo_high"] - row["elo_low"]) / 2
        print(f"{level.name:12} {spec:24} {1000 + rating:.0f} ± {error:.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="+", choices=[*MATCHES, "levels"])
    parser.add_argument("--release", help="the Python of another installation")
    options = parser.parse_args()
    if "release" in options.parts and not options.release:
        parser.error("the part `release` needs --release")
    script = Path(__file__).resolve().with_name("as_program.py")
    program = shlex.join([options.release or "", str(script)])
    for part in options.parts:
        if part == "levels":
            show_levels(options.folder)
        for line in MATCHES.get(part, []):
            show_match(options.folder, line, program)


if __name__ == "__main__":
    main()

"""A tournament of 20 Python bots here and under another installation, side by side.

python benchmarks/hosting.py --against RELEASE/bin/potion
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from whole_run import measure

# It hardly thinks, so that the cost of hosting shows in full.
BOT = "class Bot:\n    def choose(self, position):\n        return position.legal_moves()[0]\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", required=True, help="the other installation's command")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    commands = {"here": str(Path(sys.executable).with_name("potion")), "other": arguments.against}
    with tempfile.TemporaryDirectory() as folder:
        for number in range(20):
            Path(folder, f"bot{number}.py").write_text(f"{BOT}# bot {number}\n")
        for count, deals in ((20, 6), (4, 190)):
            bots = [f"{folder}/bot{number}.py:Bot" for number in range(count)]
            runs = [
                [measure(command, [*bots, f"--deals={deals}"]) for command in commands.values()]
                for _ in range(arguments.rounds)
            ]
            print(f"{count} bots, {count * (count - 1) * deals:,} games")
            for name, own in zip(commands, zip(*runs, strict=True), strict=True):
                seconds, megabytes = map(statistics.median, zip(*own, strict=True))
                print(f"  {name}: {seconds:.1f} s, {megabytes:.0f} MB")
            print(f"  ratio of times: {statistics.median(a[0] / b[0] for a, b in runs):.2f}")


if __name__ == "__main__":
    main()

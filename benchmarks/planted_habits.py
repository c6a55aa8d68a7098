"""Does a profile find each planted habit, and claim none of a bot without it?

python benchmarks/planted_habits.py [--runs 5] [--deals 300]
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from bots.analysis.method import Method
from potion_ai.records import GameIndex
from tests.support.planted_bots import HABITS, play_table
from tournaments.analysis.profiles.profile import build_profile

TABLES = (("sound", "homebody"), ("sound", "hoarder"), ("banker", "rusher"))
PLANTABLE = ("ignores_market", "hoards_", "ends_while_behind")
WATCHED = ("market_used", "liking_red", "losing_ends")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--deals", type=int, default=300)
    parser.add_argument("--base", default="greedy", help="the bot that the habits are planted in")
    options = parser.parse_args()
    profiles, found, invented = Counter(), Counter(), Counter()
    counts = defaultdict(lambda: [0, 0])
    for run in range(options.runs):
        for names in TABLES:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "games.potion")
                play_table(path, names, options.deals, options.base, run * options.deals)
                index = GameIndex(path)
                for name in names:
                    profile = build_profile(index, name, Method(), reviews=0, jobs=1)
                    claims = {w.key for w in profile.weaknesses if w.key.startswith(PLANTABLE)}
                    profiles[name] += 1
                    found[name] += HABITS[name][1] in claims
                    invented[name] += len(claims - {HABITS[name][1]})
                    for figure in profile.figures:
                        counts[name, figure.key][0] += figure.sides.own.numerator
                        counts[name, figure.key][1] += figure.sides.own.denominator
    for name, total in profiles.items():
        result = f"found in {found[name]} of {total}" if HABITS[name][1] else f"{total} profiles"
        rates = ", ".join("{} {:.0f}/{:.0f}".format(key, *counts[name, key]) for key in WATCHED)
        print(f"{name:9} {result}, {invented[name]} claims not planted; {rates}")


if __name__ == "__main__":
    main()

"""Does a flaw that is planted in a sound bot top that bot's list of causes?

python benchmarks/planted_flaws.py [--deals 20] [--effort 1]
"""

import argparse
import tempfile
from pathlib import Path

from bots.analysis.method import Method
from bots.kernels import prepare
from potion_ai.records import GameIndex
from tests.support.planted_bots import FLAWS, play_table
from tournaments.analysis.profiles.profile import build_profile

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=20)
    parser.add_argument("--effort", type=float, default=1)
    options = parser.parse_args()
    prepare()
    for name, (_, cause) in FLAWS.items():
        with tempfile.TemporaryDirectory() as folder:
            play_table(
                Path(folder, "games.potion"), ("sound", name), options.deals, "champion:depth=2"
            )
            profile = build_profile(
                GameIndex(folder), name, Method(options.effort), reviews=2 * options.deals
            )
        top = ", ".join(f"{leak.cause} {100 * leak.own.value:.1f}" for leak in profile.losses[:3])
        print(
            f"{name:9} {'found ' if profile.losses[0].cause == cause else 'MISSED'} {top}",
            flush=True,
        )

"""The time of `potion standings` on a million games.

    python benchmarks/standings_speed.py FOLDER [--games 1000000] [--players 2]

The first run fills FOLDER with the games of a short real tournament, repeated under new ids and
deal numbers. Every run then times the command without an index, and again with the one it left.
"""

import argparse
import dataclasses
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from potion_ai import Rules, read_games
from potion_ai.records import RecordWriter, encode_game
from tournaments import Plan, run_tournament

BOTS = ["greedy", "random", "mcts:sims=10", "mcts:sims=30", "expectimax:depth=1"]


def fill(path: Path, games: int, players: int) -> None:
    plan = Plan.of(BOTS, rules=Rules(players=players), deals=10)
    with tempfile.TemporaryDirectory() as scratch:
        run_tournament(plan, scratch, report=False)
        played = list(read_games(scratch))
    with RecordWriter(path, plan.rules) as writer:
        for first in range(0, games, len(played)):
            writer.append(
                *(
                    encode_game(
                        dataclasses.replace(
                            game,
                            id=f"{number:016x}",
                            tags=game.tags | {"deal": number // plan.games_per_deal},
                        )
                    )
                    for number, game in zip(range(first, games), played, strict=False)
                )
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--players", type=int, default=2)
    args = parser.parse_args()
    if not (path := args.folder / "games.potion").exists():
        args.folder.mkdir(parents=True, exist_ok=True)
        fill(path, args.games, args.players)
    command = [sys.executable, "-c", "from tui.cli import main; main()", "standings", str(path)]
    with tempfile.TemporaryDirectory() as cache:
        for label in ("without an index", "with its index"):
            start = time.perf_counter()
            done = subprocess.run(
                command,
                env=os.environ | {"POTION_CACHE": cache},
                capture_output=True,
                text=True,
                check=True,
            )
            print(f"{done.stdout.splitlines()[0]}, {label}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()

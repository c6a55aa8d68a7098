"""How long `potion analyze` takes over one two-player game, start-up included.

python benchmarks/review_speed.py [--games 8]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bots import create_bot
from bots.kernels import prepare
from potion_ai import Game
from potion_ai.records import GameRecord, save_game


def seconds_to_analyze(path):
    command = [sys.executable, "-c", "from tui.cli import main; main()", "analyze", path, "--json"]
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=8)
    options = parser.parse_args()
    prepare()
    first, second, moves = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(options.games):
            game, bot = Game(seed=seed), create_bot("expectimax:depth=2", seed=seed)
            while not game.position.is_over:
                game.play(bot.choose(game.position))
            path = Path(folder, f"{seed}.potion")
            save_game(path, GameRecord.of(game, ["a", "b"]))  # under a new id, so nothing is kept
            first.append(seconds_to_analyze(path))
            second.append(seconds_to_analyze(path))
            moves.append(len(game.moves))
    print(f"{options.games} games of {min(moves)} to {max(moves)} moves")
    for label, times in (("first look", first), ("second look", second)):
        print(f"{label}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    main()

"""Time and memory of the counting part of a profile, at 10,000 and at 100,000 games.

python benchmarks/profile_speed.py

The games are 500 real ones, over and over under new ids. Memory is the peak of the largest
process. Needs Linux or macOS, for `os.wait4`.
"""

import dataclasses
import os
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tournaments.analysis.profiles.counts  # noqa: F401 (so that `prepare` compiles its kernel too)
from bots import create_bot
from bots.kernels import prepare
from potion_ai import Game, Rules
from potion_ai.records import GameRecord, RecordWriter, encode_game


def real_game(seed):
    game, bot = Game(seed=seed), create_bot("greedy", seed=seed)
    while not game.position.is_over:
        game.play(bot.choose(game.position))
    return GameRecord.of(game, ["a", "b"] if seed % 2 else ["b", "a"])


def write_games(path, real, count):
    def copy(n):
        tags = {"deal": n // 2, "slot": n % 2}
        return dataclasses.replace(real[n % len(real)], id=secrets.token_hex(8), tags=tags)

    with RecordWriter(path, Rules()) as writer:
        for first in range(0, count, 1000):
            writer.append(*(encode_game(copy(n)) for n in range(first, first + 1000)))


def run_profile(path):
    """Seconds, and megabytes."""
    command = [sys.executable, "-c", "from tui.cli import main; main()", "profile", path, "a"]
    began = time.perf_counter()
    process = subprocess.Popen([*command, "--reviews", "0", "--json"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("potion profile failed")
    return time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main():
    prepare()
    real = [real_game(seed) for seed in range(500)]
    print(f"{sum(len(record.moves) for record in real) / len(real):.0f} moves a game")
    for count in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "games.potion")
            write_games(path, real, count)
            (seconds, megabytes), (again, _) = run_profile(path), run_profile(path)
        print(f"{count:,} games: {seconds:.1f} s, {megabytes:.0f} MB; second look {again:.1f} s")


if __name__ == "__main__":
    main()

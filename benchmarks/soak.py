"""A long tournament of good and bad bots, sampled for games, memory and open files.

    python benchmarks/soak.py --minutes 30

The bots sleep before most moves, so the run leaves the machine usable.
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from potion_ai import read_games
from tournaments.results.folder import read_status

HERE = Path(__file__).parent
UNRULY = ("Steady", "Chatty", "Leaky", "Sloppy", "Fragile", "Hanging", "Gluttonous")
BOTS = [
    "greedy",
    "mcts:sims=100",
    f"program=exec:perl '{HERE.parent / 'examples' / 'collector.pl'}'",
    *(f"{name.lower()}={HERE / 'soak_bots.py'}:{name}" for name in UNRULY),
]


def sample(runner: psutil.Process) -> dict[str, int]:
    totals = Counter(runner_mb=runner.memory_info().rss >> 20, runner_files=runner.num_fds())
    for process in runner.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            totals.update(others_mb=process.memory_info().rss >> 20, processes=1)
            totals.update(others_files=process.num_fds())
    return dict(totals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--samples", type=int, default=12)
    arguments = parser.parse_args()
    seconds = 60 * arguments.minutes
    with tempfile.TemporaryDirectory() as folder:
        flags = [f"--for={seconds}", "--jobs=2", "--move-timeout=2", "--memory-limit=200", "--json"]
        command = [sys.executable, "-P", "-c", "from tui.cli import main; main()", "tournament"]
        runner = subprocess.Popen(
            [*command, *BOTS, *flags, f"--out={folder}"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        for number in range(1, arguments.samples + 1):
            time.sleep(seconds / arguments.samples)
            row = {"minute": round(number * arguments.minutes / arguments.samples, 1)}
            row |= {"games": read_status(folder).games} | sample(psutil.Process(runner.pid))
            print(json.dumps(row), flush=True)
        games = json.loads(runner.communicate()[0])["games"]
        forfeits = Counter(
            f"{game.players[game.forfeit.seat]}: {game.forfeit.reason}"
            for game in read_games(folder)
            if game.forfeit
        )
        summary = {"status": runner.returncode, "games": games, "forfeits": forfeits}
        print(json.dumps(summary, indent=2, sort_keys=True))


if __name__ == "__main__":
    main()

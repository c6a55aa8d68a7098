"""The time and memory of a whole `potion tournament`: runner, workers, bots and standings.

    python benchmarks/whole_run.py --games 100000 1000000

Memory is the highest sum of all its processes' proportional set sizes, which counts a shared page
once. That needs Linux.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil


def measure(command: str, arguments: list[str], jobs: int = 2) -> tuple[float, float]:
    """Seconds, and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        start, peak = time.perf_counter(), 0
        flags = ["tournament", *arguments, f"--jobs={jobs}", f"--out={folder}"]
        run = subprocess.Popen([command, *flags], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        while True:
            with contextlib.suppress(subprocess.TimeoutExpired):
                errors = run.communicate(timeout=0.25)[1]
                break
            peak = max(peak, _weigh(run.pid))
        if run.returncode:
            sys.exit(errors.decode())
        return time.perf_counter() - start, peak / 2**20


def _weigh(pid: int) -> int:
    weight = 0
    with contextlib.suppress(psutil.Error):
        for process in [runner := psutil.Process(pid), *runner.children(recursive=True)]:
            with contextlib.suppress(psutil.Error):
                weight += process.memory_full_info().pss
    return weight


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--command", default=str(Path(sys.executable).with_name("potion")))
    arguments = parser.parse_args()
    for games in arguments.games:
        seconds, megabytes = measure(
            arguments.command, ["random", "random", f"--deals={games // 2}"]
        )
        print(f"{games:,} games: {seconds:.1f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()

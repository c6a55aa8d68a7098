"""The runner's speed, memory and start-up time.

    python benchmarks/throughput.py [rate] [scaling] [memory] [start]

Rates count games that are saved in the results folder, once the workers have started.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

import psutil

from bots.kernels import prepare
from tournaments import Plan, Status, run_tournament

POTION = [sys.executable, "-P", "-c", "from tui.cli import main; main()", "tournament"]
WARM_UP = 0.5  # seconds after the first game, by which every worker has loaded its bots
PARTS = ("rate", "scaling", "memory", "start")


def games_per_second(bots: list[str], jobs: int, seconds: float) -> float:
    seen: list[tuple[float, int]] = []

    def note(status: Status) -> None:
        if status.running and status.games:
            seen.append((time.perf_counter(), status.games))

    with tempfile.TemporaryDirectory() as folder:
        plan = Plan.of(bots, duration=seconds + WARM_UP)
        run_tournament(plan, folder, jobs=jobs, progress=note, report=False)
    seen = [(time, games) for time, games in seen if time >= seen[0][0] + WARM_UP]
    return (seen[-1][1] - seen[0][1]) / (seen[-1][0] - seen[0][0])


def rate() -> dict[str, float]:
    """The runner and its one worker share a single core, where the system can pin them."""
    process = psutil.Process()
    pin = getattr(process, "cpu_affinity", lambda cores=None: [0])
    cores = pin()
    pin(cores[:1])
    try:
        return {"greedy_random_games_per_second": games_per_second(["greedy", "random"], 1, 5)}
    finally:
        pin(cores)


def scaling() -> dict[str, float]:
    """In the order one, two, two, one, so that a drift in the machine's speed cancels."""
    bots = ["mcts:sims=1000"] * 2
    rates = [games_per_second(bots, jobs, 6) for jobs in (1, 2, 2, 1)]
    one, two = statistics.mean(rates[::3]), statistics.mean(rates[1:3])
    return {"mcts_one_worker": one, "mcts_two_workers": two, "two_workers_ratio": two / one}


def peak_megabytes(games: int) -> float:
    """Of the runner's own process over the whole command, standings and report included."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["greedy", "random", f"--deals={games // 2}", f"--out={folder}"]
        runner = psutil.Popen(POTION + flags, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        peak = 0
        while runner.poll() is None:
            peak = max(peak, runner.memory_info().rss)
            time.sleep(0.01)
        assert runner.returncode == 0
    return peak / 2**20


def memory() -> dict[str, float]:
    few, many = peak_megabytes(10_000), peak_megabytes(100_000)
    return {"mb_at_10000_games": few, "mb_at_100000_games": many, "memory_ratio": many / few}


def start() -> dict[str, float]:
    """A whole tournament of one deal: start, play, standings and report.

    A first run, which is not timed, fills Python's bytecode cache as an install does.
    """
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": scratch}
        for number in range(6):
            begun = time.perf_counter()
            flags = ["mcts:sims=100", "greedy", "--deals=1", f"--out={scratch}/{number}"]
            subprocess.run(POTION + flags, capture_output=True, check=True, env=env)
            times.append(time.perf_counter() - begun)
    return {"warm_start_seconds": statistics.median(times[1:])}


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(__doc__)
    prepare()
    figures: dict[str, float] = {}
    for part in sys.argv[1:] or PARTS:
        figures |= globals()[part]()
    print(json.dumps({key: round(value, 2) for key, value in figures.items()}, indent=2))

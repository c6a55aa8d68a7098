"""Games a second on one worker and on two, counted once the workers have started.

python benchmarks/scaling.py
"""

import statistics
import tempfile
import time

from bots.kernels import prepare
from tournaments import Plan, Status, run_tournament

SECONDS = 6
WARM_UP = 0.5  # seconds after the first game, by which every worker has loaded its bots


def games_per_second(jobs: int) -> float:
    seen: list[tuple[float, int]] = []

    def note(status: Status) -> None:
        if status.running and status.games:
            seen.append((time.perf_counter(), status.games))

    with tempfile.TemporaryDirectory() as folder:
        plan = Plan.of(["mcts:sims=1000"] * 2, duration=SECONDS + WARM_UP)
        run_tournament(plan, folder, jobs=jobs, progress=note, report=False)
    seen = [(time, games) for time, games in seen if time >= seen[0][0] + WARM_UP]
    return (seen[-1][1] - seen[0][1]) / (seen[-1][0] - seen[0][0])


if __name__ == "__main__":
    prepare()
    rates = list(map(games_per_second, (1, 2, 2, 1)))  # so that a drift in speed cancels
    one, two = statistics.mean(rates[::3]), statistics.mean(rates[1:3])
    print(f"{one:.1f} and {two:.1f} games a second: {two / one:.2f}×")

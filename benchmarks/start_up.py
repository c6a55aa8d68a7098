"""How long the commands take to start, and what the one-time compile costs.

python benchmarks/start_up.py
"""

import os
import statistics
import subprocess
import tempfile
import time


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run(["potion", *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def main(scratch: str) -> None:
    os.chdir(scratch)
    os.environ |= {"POTION_CACHE": f"{scratch}/cache", "POTION_HOME": f"{scratch}/home"}
    from bots.kernels import prepare

    print(f"the first tournament {seconds('tournament', 'quick'):.1f} s")
    start = time.perf_counter()
    prepare()
    print(f"compiling the rest   {time.perf_counter() - start:.1f} s")
    print(f"potion --help        {statistics.median(seconds('--help') for _ in range(9)):.2f} s")
    run = "tournament", "mcts:sims=10", "greedy", "--deals", "1", "--json", "--seed"
    warm = statistics.median(seconds(*run, str(seed)) for seed in range(5))
    print(f"a whole tournament of one deal  {warm:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)

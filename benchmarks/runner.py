"""The tournament runner: its speed, its memory, and its recovery from killed processes."""

import contextlib
import functools
import subprocess
import time
from collections import Counter
from typing import Any

import psutil

from benchmarks.parts import Context, Part, Row
from benchmarks.start_up import tournament_seconds
from benchmarks.timing import show_rate, side_by_side, summarize
from tests.support.chaos import run_with_kills


def greedy_games(context: Context) -> Row:
    deals = context.size(15_000, smoke=50)
    arguments = "greedy", "random", f"--deals={deals}", "--jobs=2"
    rate = 2 * deals / tournament_seconds(context, context.checkout, *arguments)
    return [f"{2 * deals:,} games of `greedy` against `random`", show_rate(rate)]


def total_memory(runner: psutil.Process) -> int:
    """Sum the proportional set sizes of the runner's processes, so a shared page counts once."""
    total = 0
    for process in (runner, *runner.children(recursive=True)):
        with contextlib.suppress(psutil.Error):  # the process has just ended
            total += process.memory_full_info().pss
    return total


def peak_memory(context: Context) -> Row:
    deals, peak = context.size(50_000, smoke=50), 0
    arguments = "random", "random", f"--deals={deals}", "--jobs=2", f"--out={context.new_folder()}"
    with context.checkout.start(
        "tournament", *arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as runner:
        while runner.poll() is None:
            peak = max(peak, total_memory(psutil.Process(runner.pid)))
            time.sleep(0.25)
    if runner.returncode:
        raise RuntimeError(f"the tournament ended with status {runner.returncode}")
    return [f"Peak memory of all processes over {2 * deals:,} games", f"{peak / 2**20:.0f} MB"]


def scaling(context: Context) -> Row:
    deals = context.size(100, smoke=1)
    arguments = "mcts:sims=1000", "mcts:sims=1000", f"--deals={deals}"

    def rate(jobs: int) -> float:
        seconds = tournament_seconds(context, context.checkout, *arguments, f"--jobs={jobs}")
        return 2 * deals / seconds

    two, one, ratio = summarize(side_by_side(lambda: rate(2), lambda: rate(1), 1), show_rate)
    label = f"{2 * deals:,} games of `mcts:sims=1000`, on two workers against one"
    return [label, f"{two} against {one}: {ratio}"]


@functools.cache
def chaos_report(context: Context) -> dict[str, Any]:
    report: dict[str, Any] = run_with_kills(context.new_folder(), context.size(1000, smoke=5))
    if not report["same_as_a_clean_run"] or report["games_in_the_file"] != report["games"]:
        raise RuntimeError(f"the games differ from those of a clean run: {report}")
    return report


def kills(context: Context) -> Row:
    by_process: Counter[str] = Counter()
    for kind, count in chaos_report(context)["kills"].items():
        by_process[kind.removesuffix(", while starting")] += count
    counts = ", ".join(f"{kind} {count}" for kind, count in by_process.most_common())
    return ["Kills, by process", counts]


def surviving_games(context: Context) -> Row:
    report = chaos_report(context)
    result = f"{report['games']:,}, with {report['forfeits']} forfeits"
    return ["Games, exactly those of a clean run", result]


def clean_up(context: Context) -> Row:
    seconds = chaos_report(context)["longest_seconds_until_all_processes_were_gone"]
    return ["Longest time until a killed runner's processes were gone", f"{seconds:.2f} s"]


PARTS = [
    Part(
        "runner",
        ("Tournament", "Result"),
        {"speed": greedy_games, "memory": peak_memory, "scaling": scaling},
    ),
    Part(
        "chaos",
        ("Figure", "Result"),
        {"kills": kills, "games": surviving_games, "clean-up": clean_up},
        is_default=False,
    ),
]

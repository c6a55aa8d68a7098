"""The most games a second that one runner can take in, however many workers play them.

    python benchmarks/runner_intake.py

It is the games of a real run divided by the processor time of the runner's own process.
"""

import tempfile
import time

from tournaments import Plan, Status, run_tournament

if __name__ == "__main__":
    marks: list[tuple[int, float]] = []

    def note(status: Status) -> None:
        marks.append((status.games, time.process_time()))

    with tempfile.TemporaryDirectory() as folder:
        run_tournament(
            Plan.of(["random", "random"], deals=100_000), folder, progress=note, report=False
        )
    (first, start), (last, end) = marks[1], marks[-1]
    print(f"{(last - first) / (end - start):,.0f} games a second")

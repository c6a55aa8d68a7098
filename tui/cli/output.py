"""What commands print: results on standard output, progress on standard error."""

import contextlib
import json
import sys
import threading
import time
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from potion_ai.support.display_text import printable
from potion_ai.support.progress import Progress
from tournaments.planning.times import format_duration

if TYPE_CHECKING:
    from rich.console import Console

    from tournaments.reports.blocks import Block

_NOTICEABLE_SECONDS = 1.0  # a shorter wait shows no progress
_REDRAW_SECONDS = 0.1
_LINE_SECONDS = 10  # between progress lines when the output is not a terminal
_LINE_IN_USE = threading.Lock()


def console(*, stderr: bool = False) -> "Console":
    """A console that reads no markup or emoji codes in strings. Pass names through `printable`."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_blocks(blocks: Iterable["Block"]) -> None:
    from tui.report_blocks import render_blocks

    console().print(render_blocks(blocks))


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def tell(message: str) -> None:
    """Print a message that is not part of the result, on standard error."""
    print(printable(message, lines=True), file=sys.stderr, flush=True)


@contextlib.contextmanager
def progress_line(label: str, delay: float = _NOTICEABLE_SECONDS) -> Iterator[Progress]:
    """Yield `report(done, total)`. The line appears `delay` seconds after the first report.

    On a terminal it is a bar. Only one line is shown at a time: the first that got a report.
    """
    pace, ended = _Pace(), threading.Event()

    def show() -> None:
        if not ended.wait(delay):
            (_draw_bar if console(stderr=True).is_terminal else _print_lines)(label, pace, ended)

    thread = threading.Thread(target=show, daemon=True)

    def report(done: int, total: int) -> None:
        pace.update(done, total)
        if thread.ident is None and _LINE_IN_USE.acquire(blocking=False):
            thread.start()

    try:
        yield report
    finally:
        ended.set()
        if thread.ident is not None:
            _LINE_IN_USE.release()
            thread.join()


class _Pace:
    """How far a task has come, and how long the remainder will take."""

    def __init__(self) -> None:
        self.done = self.total = self._done_at_start = 0
        self._started = self._updated = time.monotonic()

    def update(self, done: int, total: int) -> None:
        self._updated = time.monotonic()
        if total != self.total or done < self.done:  # a new stage has a pace of its own
            self._started, self._done_at_start = self._updated, done
        self.done, self.total = done, total

    def __str__(self) -> str:
        if not self.total:
            return "0%"
        count = f"{self.done}%" if self.total == 100 else f"{self.done:,} of {self.total:,}"
        if not self._done_at_start < self.done < self.total:
            return count
        seconds_each = (self._updated - self._started) / (self.done - self._done_at_start)
        return f"{count}, {format_duration(seconds_each * (self.total - self.done))} left"


def _draw_bar(label: str, pace: _Pace, ended: threading.Event) -> None:
    from rich.progress import BarColumn, Progress

    columns = label, BarColumn(), "{task.description}"
    with Progress(
        *columns, console=console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(str(pace), completed=pace.done, total=pace.total)
        while not ended.wait(_REDRAW_SECONDS):
            bar.update(task, description=str(pace), completed=pace.done, total=pace.total)


def _print_lines(label: str, pace: _Pace, ended: threading.Event) -> None:
    with contextlib.suppress(OSError):  # the task goes on if nobody reads its progress
        tell(f"{label}…")
        while not ended.wait(_LINE_SECONDS):
            tell(f"{label}: {pace}")


def compile_kernels(kinds: Collection[str] | None = None, *, early: bool = False) -> None:
    """Do the one-time compile if these built-in bots, or any, need it, and show progress.

    With `early`, return as soon as these bots can play.
    """
    from bots.kernels import prepare
    from tournaments.analysis import KERNEL_MODULES

    with progress_line("Compiling the engine (once only)", delay=0.2) as report:
        prepare(report, kinds, also=KERNEL_MODULES, early=early)

"""What commands print: results on standard output, progress on standard error."""

import contextlib
import json
import sys
import time
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from potion_ai.support.display_text import printable
from potion_ai.support.progress import Progress

if TYPE_CHECKING:
    from rich.console import Console

    from tournaments.reports.blocks import Block

_LINE_SECONDS = 10  # between progress lines when the output is not a terminal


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
def progress_line(label: str) -> Iterator[Progress]:
    """Yield `report(done, total)`. The line appears at the first report, if there is one."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID, TimeElapsedColumn

    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(label, *columns, console=console(stderr=True), transient=True)
    with contextlib.ExitStack() as stack:
        tasks: list[TaskID] = []
        last_printed = time.monotonic()

        def report(done: int, total: int) -> None:
            nonlocal last_printed
            if not tasks:
                tasks.append(bar.add_task(label))
                if bar.console.is_terminal:
                    stack.enter_context(bar)
                else:
                    tell(f"{label}…")
            elif not bar.console.is_terminal and time.monotonic() > last_printed + _LINE_SECONDS:
                last_printed = time.monotonic()
                tell(f"{label}: {done:,} of {total:,}")
            bar.update(tasks[0], completed=done, total=total)

        yield report


def compile_kernels(kinds: Collection[str] | None = None) -> None:
    """Compile what the cache lacks, for these built-in bots or for all, and show progress."""
    from bots.kernels import prepare

    with progress_line("Compiling the engine (once only)") as report:
        prepare(report, kinds)

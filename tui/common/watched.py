"""Long work on a thread, whose progress a screen shows and whose end a screen can force."""

import asyncio
import threading
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from potion_ai.support.progress import Progress
from tui.common.thinking import off_thread

Result = TypeVar("Result")
Stage = Callable[[str], Progress]


class Step(NamedTuple):
    """How far one stage of the work is."""

    label: str
    done: int
    total: int

    def __str__(self) -> str:
        return f"{self.label}… {self.done:,} of {self.total:,}"


async def watched(
    work: Callable[[Stage], Result],
    show: Callable[[Step], object],
) -> Result:
    """Run `work(stage)`, where `stage("Counting")` makes the progress function of one step.

    Once the caller is cancelled, the next report of progress raises in the thread.
    """
    loop, cancelled = asyncio.get_running_loop(), threading.Event()

    def stage(label: str) -> Progress:
        def report(done: int, total: int) -> None:
            if cancelled.is_set():
                raise InterruptedError
            step = Step(label, done, total)
            loop.call_soon_threadsafe(lambda: cancelled.is_set() or show(step))

        return report

    try:
        return await off_thread(lambda: work(stage))
    finally:
        cancelled.set()

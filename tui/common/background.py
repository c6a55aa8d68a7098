"""Background work: threads that keep the interface responsive, progress, and polling."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol, TypeVar

from textual.screen import Screen

from potion_ai.support.progress import Progress, showing_waits
from tournaments.planning.times import format_duration


class Stoppable(Protocol):
    def stop(self) -> None: ...


Result = TypeVar("Result")
Searcher = TypeVar("Searcher", bound=Stoppable)
Stage = Callable[[str], Progress]

POLL_SECONDS = 1.0
_MAX_POLLING_SHARE = 0.02  # of the elapsed time
_NOTICEABLE_SECONDS = 1.0  # after which a stage shows a bar and the time left
_BAR_WIDTH = 12


async def off_thread(
    work: Callable[[], Result], stop: Callable[[], object] | None = None
) -> Result:
    """Run `work` on a thread. If the caller is cancelled, call `stop` and do not wait.

    Await this in a Textual worker, which is cancelled when its screen closes. For a bot or an
    analyzer use `think`, because building one is slow too.
    """
    outcome: Future[Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    # Unlike a thread of asyncio's pool, a daemon thread does not keep the process alive.
    threading.Thread(target=run, name="thinking", daemon=True).start()
    try:
        return await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        if stop:
            stop()
        raise


async def think(build: Callable[[], Searcher], ask: Callable[[Searcher], Result]) -> Result:
    """Build a bot or an analyzer on a thread and call `ask` on it. Cancelling stops the search."""
    built: Future[Searcher] = Future()

    def work() -> Result:
        built.set_result(build())
        return ask(built.result())

    return await off_thread(work, lambda: built.add_done_callback(lambda _: built.result().stop()))


class Step(NamedTuple):
    """The progress of one stage of the work."""

    label: str
    done: int
    total: int
    seconds: float = 0.0  # since the stage began

    def __str__(self) -> str:
        text = f"{self.label}… {self.done:,} of {self.total:,}"
        if self.seconds < _NOTICEABLE_SECONDS or not 0 < self.done <= self.total:
            return text
        filled = _BAR_WIDTH * self.done // self.total
        left = format_duration(self.seconds * (self.total - self.done) / self.done)
        return f"{text} {'━' * filled:─<{_BAR_WIDTH}} {left} left"


async def with_progress(work: Callable[[Stage], Result], show: Callable[[Step], object]) -> Result:
    """Run `work(stage)` on a thread, and pass its progress to `show`.

    `stage("Counting")` returns the progress callback of one stage. Once the caller is cancelled,
    that callback raises InterruptedError, which ends the thread.
    """
    loop, cancelled = asyncio.get_running_loop(), threading.Event()

    def stage(label: str) -> Progress:
        began = time.monotonic()

        def report(done: int, total: int) -> None:
            if cancelled.is_set():
                raise InterruptedError
            step = Step(label, done, total, time.monotonic() - began)
            loop.call_soon_threadsafe(lambda: cancelled.is_set() or show(step))

        return report

    def run() -> Result:
        with showing_waits(lambda label: contextlib.nullcontext(stage(label))):
            return work(stage)

    try:
        return await off_thread(run)
    finally:
        cancelled.set()


def poll(screen: Screen[Any], reload: Callable[[], object]) -> None:
    """Call `reload` regularly while `screen` is on top. A slow `reload` is called less often."""

    def tick() -> None:
        began = time.monotonic()
        if screen.is_active:
            reload()
        screen.set_timer(max(POLL_SECONDS, (time.monotonic() - began) / _MAX_POLLING_SHARE), tick)

    screen.set_timer(POLL_SECONDS, tick)

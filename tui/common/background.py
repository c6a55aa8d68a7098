"""Background work: threads that keep the interface responsive, progress, and polling."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol, TypeVar

from textual.screen import Screen

from potion_ai.support.progress import Progress


class Stoppable(Protocol):
    def stop(self) -> None: ...


Result = TypeVar("Result")
Thinker = TypeVar("Thinker", bound=Stoppable)
Stage = Callable[[str], Progress]

POLL_SECONDS = 1.0
_MAX_POLLING_SHARE = 0.02  # of the elapsed time


async def off_thread(
    work: Callable[[], Result], stop: Callable[[], object] | None = None
) -> Result:
    """Run `work` on a thread. Cancelling the caller calls `stop`, and does not wait.

    Await it in a worker, which Textual cancels when its screen closes or a newer one starts:

        @work(exclusive=True, group="load")
        async def load(self, path: Path) -> None:
            self.show(await off_thread(lambda: GameIndex(path)))

    For a bot or an analyzer use `think`, since building one is slow too.
    """
    outcome: Future[Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    # A daemon, unlike the threads of asyncio's pool, cannot keep a closed app's process alive.
    threading.Thread(target=run, name="thinking", daemon=True).start()
    try:
        return await asyncio.wrap_future(outcome)
    except asyncio.CancelledError:
        if stop:
            stop()
        raise


async def think(build: Callable[[], Thinker], ask: Callable[[Thinker], Result]) -> Result:
    """Build a bot or an analyzer on a thread, and ask it there. Cancelling stops it at any point.

    await think(create_analyzer, lambda analyzer: analyzer.candidates(position))
    """
    built: Future[Thinker] = Future()

    def work() -> Result:
        built.set_result(build())
        return ask(built.result())

    return await off_thread(work, lambda: built.add_done_callback(lambda _: built.result().stop()))


class Step(NamedTuple):
    """How far one stage of the work is."""

    label: str
    done: int
    total: int

    def __str__(self) -> str:
        return f"{self.label}… {self.done:,} of {self.total:,}"


async def with_progress(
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


def poll(screen: Screen[Any], catch_up: Callable[[], object]) -> None:
    """Call `catch_up` now and then while `screen` is on top: the slower it is, the less often."""

    def tick() -> None:
        began = time.monotonic()
        if screen.is_active:
            catch_up()
        screen.set_timer(max(POLL_SECONDS, (time.monotonic() - began) / _MAX_POLLING_SHARE), tick)

    screen.set_timer(POLL_SECONDS, tick)

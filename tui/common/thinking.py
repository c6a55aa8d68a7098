"""Slow work, kept off the interface's thread."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar


class Stoppable(Protocol):
    def stop(self) -> None: ...


Result = TypeVar("Result")
Thinker = TypeVar("Thinker", bound=Stoppable)


async def off_thread(
    work: Callable[[], Result], stop: Callable[[], object] | None = None
) -> Result:
    """Run `work` on a thread. Cancelling the caller calls `stop`, and does not wait.

    Await it in a worker, which Textual cancels when its screen closes or a newer one starts:

        @work(exclusive=True, group="load")
        async def load(self, path: Path) -> None:
            self.show(await off_thread(lambda: GameIndex(path)))

    For a bot or an evaluator use `think`, since building one is slow too.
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
    """Build a bot or an evaluator on a thread, and ask it there. Cancelling stops it at any point.

    await think(create_evaluator, lambda evaluator: evaluator.candidates(position))
    """
    built: Future[Thinker] = Future()

    def work() -> Result:
        built.set_result(build())
        return ask(built.result())

    return await off_thread(work, lambda: built.add_done_callback(lambda _: built.result().stop()))

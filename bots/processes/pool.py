"""The process pool for work other than tournament games: reviews, profiles and balance."""

import functools
import pickle
import traceback
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Sized
from typing import Any, TypeVar

from bots.processes.child import WorkerError, wait_for
from bots.processes.worker import Worker, WorkerLink, count_jobs
from potion_ai.support.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_ATTEMPTS = 3
_AHEAD = 16  # results for each worker that may wait for an earlier one


def map_jobs(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item, in order, computed by worker processes.

    Items are drawn as they are needed. An item whose worker is killed is tried again, and what
    `function` raises is raised here. Workers must be able to import `function`, and the kernels
    should be compiled first. `progress(done, total)` is called several times a second, with a
    total of 0 if the items have no length. Closing the generator, or raising, ends the workers.
    """
    total = len(items) if isinstance(items, Sized) else 0
    pool, fresh, wanted = _Pool(function, count_jobs(jobs)), enumerate(items), 0
    try:
        while True:
            while pool.has_room and (numbered := next(fresh, None)):
                pool.waiting.append(numbered)
            if pool.is_empty:
                return
            pool.step()
            if progress:
                progress(wanted + len(pool.results), total)
            while wanted in pool.results:
                is_error, value = pool.results.pop(wanted)
                if is_error:
                    raise value
                wanted += 1
                yield value
    finally:
        pool.close()


class _Pool:
    def __init__(self, function: Callable[[Any], Any], jobs: int) -> None:
        self.waiting: deque[tuple[int, Any]] = deque()
        self.results: dict[int, tuple[bool, Any]] = {}
        self._serve, self._jobs = functools.partial(_serve, function), jobs
        self._held: dict[Worker, deque[tuple[int, Any]]] = {}
        self._deaths: Counter[int] = Counter()

    @property
    def has_room(self) -> bool:
        busy = len(self.waiting) + sum(map(len, self._held.values()))
        return busy < 2 * self._jobs and len(self.results) < _AHEAD * self._jobs

    @property
    def is_empty(self) -> bool:
        return not self.waiting and not any(self._held.values())

    def step(self) -> None:
        self._hand_out()
        wait_for(self._held, 0.1)
        for worker, held in list(self._held.items()):
            status = worker.poll()
            for kind, content in worker.receive():
                self.results[held.popleft()[0]] = kind == "raised", content
            if status is not None:
                self._requeue(worker, status)
        self._hand_out()  # the workers go on while the caller uses the results

    def close(self) -> None:
        for worker in self._held:
            worker.close()

    def _hand_out(self) -> None:
        while self.waiting:
            worker = next((worker for worker, held in self._held.items() if not held), None)
            if worker is None and len(self._held) >= self._jobs:
                return
            if worker is None:
                worker = Worker(self._serve)
                self._held[worker] = deque()
            self._held[worker].append(numbered := self.waiting.popleft())
            worker.send(numbered[1])

    def _requeue(self, worker: Worker, status: int) -> None:
        worker.close()
        fault = worker.cause_of_death(status)
        for numbered in self._held.pop(worker):
            self._deaths[numbered[0]] += 1
            if self._deaths[numbered[0]] >= _ATTEMPTS:
                raise WorkerError(f"a worker failed {_ATTEMPTS} times on one job: {fault}")
            self.waiting.appendleft(numbered)


def _serve(function: Callable[[Any], Any], link: WorkerLink) -> None:
    link.imports_are_done()
    while True:
        item = link.receive()
        try:
            link.send("returned", function(item))
        except Exception as error:
            link.send("raised", _portable(error))


def _portable(error: Exception) -> Exception:
    """The error, with the worker's traceback, in a form that the parent can unpickle."""
    text = traceback.format_exc()
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(str(error))
    error.add_note(f"In a worker:\n{text}")
    return error

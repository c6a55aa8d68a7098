"""The process pool. It plays tournament games, and `map_jobs` runs any other parallel work on it.

The standard pools fail every task when one worker is killed. This one replaces the worker, and
tries the worker's tasks again.
"""

import contextlib
import functools
import itertools
import logging
import pickle
import traceback
from collections import Counter, deque
from collections.abc import Callable, Generator, Hashable, Iterable, Sized
from typing import Any, Generic, TypeVar

from bots.processes.child import WorkerError, describe_exit, wait_for, with_last_output
from bots.processes.cores import count_jobs
from bots.processes.worker import Worker, WorkerLink
from potion_ai.support.progress import Progress

Task = TypeVar("Task", bound=Hashable)
Item = TypeVar("Item")
Result = TypeVar("Result")

# The pool gives up when this many workers die on one task, or die idle with no result in between.
_MAX_CRASHES = 3
_MAX_KILLS = 40
_MAX_EARLY_RESULTS = 16  # per worker: results that `map_jobs` holds until an earlier one arrives

log = logging.getLogger("potion.pool")


class Pool(Generic[Task]):
    """Worker processes that each run `serve(link)`.

    A worker first sends "ready", whose content goes to `on_ready`. It then receives the broadcast
    messages, and ("tasks", batch) with `pack(task)` for each task. It sends "results" with lists
    of results in the order of its tasks, or "error" with an exception for `collect` to raise.
    """

    def __init__(
        self,
        serve: Callable[[WorkerLink], None],
        pack: Callable[[Task], object],
        on_ready: Callable[[Any], object] = lambda content: None,
    ) -> None:
        self.waiting: deque[Task] = deque()  # tasks that no worker has at present
        self._serve, self._pack, self._on_ready = serve, pack, on_ready
        self._workers: list[Worker] = []
        self._tasks: dict[Worker, deque[Task]] = {}  # of each ready worker, which runs the first
        self._broadcasts: list[object] = []
        self._results: list[tuple[Task, Any]] = []
        self._deaths: Counter[tuple[Task | None, bool]] = Counter()  # by task and "was killed"

    @property
    def has_ready_worker(self) -> bool:
        return bool(self._tasks)

    def grow_to(self, size: int) -> None:
        while len(self._workers) < size:
            self._workers.append(Worker(self._serve))

    def broadcast(self, kind: str, content: object) -> None:
        """Send a message to every worker once it is ready, including workers that start later."""
        self._broadcasts.append((kind, content))
        for worker in self._tasks:
            worker.send((kind, content))

    def hand_out(
        self, batch_size: int = 1, take: Callable[[int, int], list[Task]] | None = None
    ) -> None:
        """Refill each worker that has finished half its batch.

        The waiting tasks go first. `take(count, worker_number)` supplies up to `count` more.
        """
        for number, worker in enumerate(self._workers):
            tasks = self._tasks.get(worker)
            if tasks is None or len(tasks) > batch_size // 2:
                continue
            room = batch_size - len(tasks)
            batch = [self.waiting.popleft() for _ in range(min(room, len(self.waiting)))]
            if take:
                batch += take(room - len(batch), number)
            if batch:
                tasks += batch
                worker.send(("tasks", list(map(self._pack, batch))))

    def collect(self, timeout: float) -> list[tuple[Task, Any]]:
        """Wait for the workers, replace any that died, and return finished tasks with results."""
        wait_for(self._workers, timeout)
        for number, worker in enumerate(self._workers):
            if worker.is_frozen():
                worker.kill()
            status = worker.poll()
            for kind, content in worker.receive():
                self._handle(worker, kind, content)
            if status is not None:
                self._requeue_tasks(worker, status)
                self._workers[number] = Worker(self._serve)
        results, self._results = self._results, []
        return results

    def close(self) -> list[tuple[Task, Any]]:
        """End every worker. Return the results that `collect` has not returned yet."""
        for worker in self._workers:
            worker.kill()
        for worker in self._workers:
            for kind, content in worker.receive() if worker in self._tasks else ():
                if kind != "results":
                    break
                self._handle(worker, kind, content)
            worker.close()
        results, self._results, self._workers, self._tasks = self._results, [], [], {}
        return results

    def _handle(self, worker: Worker, kind: str, content: Any) -> None:
        if kind == "results":
            tasks = self._tasks[worker]
            if self._deaths:
                for key in itertools.product((tasks[0], None), (False, True)):
                    self._deaths.pop(key, None)
            self._results += [(tasks.popleft(), result) for result in content]
        elif kind == "ready":
            self._on_ready(content)
            self._tasks[worker] = deque()
            for message in self._broadcasts:
                worker.send(message)
        else:
            del self._tasks[worker]  # its later results would be matched with the wrong tasks
            raise content

    def _requeue_tasks(self, worker: Worker, status: int) -> None:
        worker.close()
        reason, description = describe_exit(status)
        cause = with_last_output(description, worker.last_output)
        log.warning("worker %d ended, and its tasks are tried again: %s", worker.pid, cause)
        tasks = self._tasks.pop(worker, deque())
        self.waiting += tasks
        was_killed = reason == "killed"
        key = tasks[0] if tasks else None, was_killed
        self._deaths[key] += 1
        if self._deaths[key] >= (_MAX_KILLS if was_killed else _MAX_CRASHES):
            raise WorkerError(f"workers keep ending; the last one: {cause}")


def map_jobs(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item, in order, computed by worker processes.

    Items are read as they are needed, and what `function` raises is raised here. Workers must be
    able to import `function`, and the kernels should be compiled first. `progress(done, total)` is
    called several times a second, with a total of 0 if the items have no length. Closing the
    generator, or an exception, ends the workers.
    """
    total = len(items) if isinstance(items, Sized) else 0
    jobs, unread, yielded = count_jobs(jobs), enumerate(items), 0
    unfinished: dict[int, Item] = {}
    finished: dict[int, tuple[Any, Exception | None]] = {}
    pool = Pool(functools.partial(_serve_function, function), unfinished.__getitem__)
    with contextlib.closing(pool):
        while True:
            if len(finished) < _MAX_EARLY_RESULTS * jobs:
                for number, item in itertools.islice(unread, 2 * jobs - len(unfinished)):
                    unfinished[number] = item
                    pool.waiting.append(number)
            if not unfinished:
                return
            pool.grow_to(min(jobs, len(unfinished)))
            pool.hand_out()
            for number, outcome in pool.collect(0.1):
                finished[number] = outcome
                del unfinished[number]
            pool.hand_out()  # so that the workers are busy while the caller uses the results
            if progress:
                progress(yielded + len(finished), total)
            while yielded in finished:
                result, error = finished.pop(yielded)
                if error is not None:
                    raise error
                yielded += 1
                yield result


def _serve_function(function: Callable[[Any], Any], link: WorkerLink) -> None:
    link.imports_are_done()
    link.send("ready")
    while True:
        _, [item] = link.receive()
        try:
            link.send("results", [(function(item), None)])
        except Exception as error:
            link.send("results", [(None, _picklable(error))])


def _picklable(error: Exception) -> Exception:
    """The error, with the worker's traceback, in a form that the parent can unpickle."""
    text = traceback.format_exc()
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(str(error))
    error.add_note(f"In a worker:\n{text}")
    return error

"""Playing on a Dask cluster.

Dask has no timeouts and may run a task twice. So each task hands its games to a supervised worker
process on its own machine, as a local run does, and only the runner writes records.
"""

import asyncio
import contextlib
import io
import logging
import pickle
import platform
import queue
import secrets
import threading
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from importlib import metadata
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from bots.external.identity import Identity
from bots.processes.child import WorkerError
from potion_ai.errors import InputError, quote
from potion_ai.support.extras import missing
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import Fixture
from tournaments.running.local import BatchSizer, LocalExecutor, Prepare, Take
from tournaments.running.match import Match, Played

try:
    import distributed
except ImportError:
    raise InputError(missing("dask", "--scheduler")) from None

_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 3
_MAX_TRIES = 3  # per batch. Within each try, Dask itself retries after several workers die.
_BATCH_SECONDS = 1.0
_IDLE_SECONDS = 2.0  # after which a machine ends an unused worker process

log = logging.getLogger("potion.cluster")


class TaskResult(NamedTuple):
    """What a task returns."""

    games: list[Played]
    seconds: float
    log: list[dict[str, Any]]


class Cluster:
    """Plays fixtures as Dask tasks. It is used like a `LocalExecutor`.

    No method waits long for the scheduler, so a run can be stopped even if the scheduler is frozen.
    """

    def __init__(self, plan: Plan, address: str, prepare: Prepare | None = None) -> None:
        self._plan, self._address, self._prepare = plan, address, prepare
        with contextlib.ExitStack() as stack:
            stack.enter_context(_redirect_dask_log())
            try:
                self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                    address or "?", timeout=_CONNECT_SECONDS, set_as_default=False
                )
            except (OSError, ValueError, TypeError) as error:
                raise InputError(
                    f"no Dask scheduler answers at {quote(address)}: {error}"
                ) from None
            self._log_redirection = stack.pop_all()
        self._setup: Any = None
        self._running: dict[Future[TaskResult], list[Fixture]] = {}
        self._ended: queue.SimpleQueue[Future[TaskResult]] = queue.SimpleQueue()
        self._tries: Counter[Fixture] = Counter()  # failed tries, by a batch's first game
        self._thread_query: Future[dict[str, int]] | None = None
        self._batch, self._threads, self._counted_at = BatchSizer(_BATCH_SECONDS), -1, 0.0

    def load_bots(self) -> list[Identity]:
        """Load the bots on this machine. Every machine of the cluster must have the same bots."""
        with contextlib.closing(LocalExecutor(self._plan, 1, self._prepare)) as executor:
            return executor.load_bots()

    def begin(self, match: Match, identities: list[Identity]) -> None:
        # Unlike scattered data, a task's result is recomputed if its machine is lost.
        setup = pickle.dumps(
            (_release(), secrets.token_hex(8), _pickle_portably((match, identities)))
        )
        with self._explain_errors():
            self._setup = self._client.submit(bytes, setup, pure=False)

    def step(self, take: Take) -> list[Played]:
        room = 2 * self._count_threads()
        while len(self._running) < room and (fixtures := take(self._batch.size, 0)):
            self._submit(fixtures)
        try:
            future = self._ended.get(timeout=0.1)
        except queue.Empty:
            return []
        return self._collect(future)

    def close(self) -> list[Played]:
        games = []
        for future in [future for future in self._running if future.done()]:
            if not future.cancelled() and not future.exception():
                games += self._collect(future)
        self._running.clear()
        with self._log_redirection, contextlib.suppress(OSError):
            self._client.close(timeout=_CLOSE_SECONDS)
        return games

    def _submit(self, fixtures: list[Fixture]) -> None:
        # Without a key of its own, Dask would merge a task with an equal one.
        with self._explain_errors():
            task = self._client.submit(play_batch, self._setup, pickle.dumps(fixtures), pure=False)
            future = self._in_background(task.result)
        self._running[future] = fixtures
        future.add_done_callback(self._ended.put)

    def _in_background(self, call: Callable[[], Awaitable[Any]]) -> Future[Any]:
        """Make a call of the client in its own event loop, where it does not block."""

        async def run() -> Any:
            return await call()

        return asyncio.run_coroutine_threadsafe(run(), self._client.loop.asyncio_loop)

    def _collect(self, future: Future[TaskResult]) -> list[Played]:
        fixtures = self._running.pop(future)
        with self._explain_errors():
            try:
                batch = future.result()
            except distributed.KilledWorker:
                self._try_again(fixtures)
                return []
        for fields in batch.log:
            logging.getLogger(fields["name"]).handle(logging.makeLogRecord(fields))
        self._batch.add(len(fixtures), batch.seconds)
        return batch.games

    def _try_again(self, fixtures: list[Fixture]) -> None:
        first = fixtures[0]
        self._tries[first] += 1
        if self._tries[first] >= _MAX_TRIES:
            names = ", ".join(self._plan.names[bot] for bot in first.seats)
            raise WorkerError(
                f"Dask workers keep dying during the games that start with deal {first.deal} of "
                f"{names}; their logs may say why. "
                "The games so far are safe, and the same command resumes"
            )
        log.warning("Dask workers died during games of deal %d; trying again", first.deal)
        self._submit(fixtures)

    def _count_threads(self) -> int:
        """The cluster's threads, as the scheduler last reported them. This never waits."""
        with self._explain_errors():
            if self._thread_query and self._thread_query.done():
                threads, self._thread_query = sum(self._thread_query.result().values()), None
                if threads != self._threads:
                    log.info("the cluster has %d threads", threads)
                self._threads, self._counted_at = threads, time.monotonic()
            if not self._thread_query and time.monotonic() - self._counted_at > 1:
                self._thread_query = self._in_background(self._client.nthreads)
        return max(self._threads, 1)

    @contextlib.contextmanager
    def _explain_errors(self) -> Iterator[None]:
        try:
            yield
        except (InputError, WorkerError):
            raise
        except (Exception, asyncio.CancelledError) as error:
            raise WorkerError(
                f"the cluster at {self._address} failed ({type(error).__name__}: {error}). "
                "The games so far are safe, and the same command resumes"
            ) from None


@contextlib.contextmanager
def _redirect_dask_log() -> Iterator[None]:
    """Send Dask's messages to the run's log, so that their tracebacks are not printed."""

    def redirect(record: logging.LogRecord) -> bool:
        log.info("Dask: %s", record.getMessage())
        return False

    with contextlib.ExitStack() as stack:
        for handler in [*logging.getLogger("distributed").handlers, logging.lastResort]:
            if handler:
                handler.addFilter(redirect)
                stack.callback(handler.removeFilter, redirect)
        yield


def play_batch(setup: bytes, pickled_fixtures: bytes) -> TaskResult:
    """A task: play some games on this machine. Running it twice gives the same games twice."""
    waiting: deque[Fixture] = deque(pickle.loads(pickled_fixtures))
    count = len(waiting)
    games: list[Played] = []

    def take(wanted: int, worker: int) -> list[Fixture]:
        return [waiting.popleft() for _ in range(min(wanted, len(waiting)))]

    with _ThreadLog() as records, _idle.executor(setup) as executor:
        started = time.monotonic()
        while len(games) < count:
            if _is_cancelled():
                raise WorkerError("the runner has gone")
            games += executor.step(take)
        return TaskResult(games, time.monotonic() - started, records)


class _PortablePickler(pickle.Pickler):
    """Pickles a path as text, since its class differs between systems and Python versions."""

    def reducer_override(self, value: object) -> Any:
        return (_path, (value.as_posix(),)) if isinstance(value, PurePath) else NotImplemented


def _path(text: str) -> Path:
    return Path(text)


def _pickle_portably(value: object) -> bytes:
    _PortablePickler(data := io.BytesIO(), protocol=5).dump(value)
    return data.getvalue()


def _read_setup(setup: bytes) -> Any:
    release, _, content = pickle.loads(setup)
    if release != _release():
        raise InputError(f"{_where()}, Potion AI is release {_release()}; the runner has {release}")
    try:
        return pickle.loads(content)
    except Exception as error:  # unpickling can raise anything
        raise InputError(
            f"{_where()}, Python {platform.python_version()} on {platform.system()} cannot read "
            f"the runner's plan ({type(error).__name__}: {error})"
        ) from None


def _release() -> str:
    return metadata.version("potion-ai")


def _where() -> str:
    return f"on the Dask worker at {distributed.get_worker().address}"


def _is_cancelled() -> bool:
    worker: Any = distributed.get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    return task is None or task.state == "cancelled"


class _IdleExecutors:
    """Keeps this machine's worker processes warm from one task to the next."""

    def __init__(self) -> None:
        self._idle: dict[threading.Timer, tuple[bytes, LocalExecutor]] = {}
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def executor(self, setup: bytes) -> Iterator[LocalExecutor]:
        executor = self._claim(setup)
        try:
            if executor is None:
                match, identities = _read_setup(setup)
                executor = LocalExecutor(match.plan, 1)
                executor.begin(match, _load_and_compare_bots(match.plan, executor, identities))
            yield executor
        except BaseException:
            if executor:
                executor.close()
            raise
        timer: threading.Timer = threading.Timer(_IDLE_SECONDS, lambda: self._expire(timer))
        timer.daemon = True
        with self._lock:
            self._idle[timer] = setup, executor
            timer.start()

    def _claim(self, setup: bytes) -> LocalExecutor | None:
        with self._lock:
            for timer in [timer for timer, idle in self._idle.items() if idle[0] == setup]:
                timer.cancel()
                return self._idle.pop(timer)[1]
        return None

    def _expire(self, timer: threading.Timer) -> None:
        with self._lock:
            idle = self._idle.pop(timer, None)
        if idle:
            idle[1].close()


_idle = _IdleExecutors()


def _load_and_compare_bots(
    plan: Plan, executor: LocalExecutor, expected: list[Identity]
) -> list[Identity]:
    where = _where()
    try:
        found = executor.load_bots()
    except InputError as error:
        raise InputError(f"{where}, {error}") from None
    for name, ours, theirs in zip(plan.names, expected, found, strict=True):
        if change := ours.change_to(theirs):
            raise InputError(f"{where}, the bot {quote(name)} differs: {change}")
    return found


class _ThreadLog(logging.Handler):
    """Collects what this thread logs, for the runner's log."""

    def __enter__(self) -> list[dict[str, Any]]:
        self._thread = threading.get_ident()
        self._records: list[dict[str, Any]] = []
        logger = logging.getLogger("potion")
        logger.setLevel(logging.INFO)
        logger.addHandler(self)
        return self._records

    def __exit__(self, *_: object) -> None:
        logging.getLogger("potion").removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        if threading.get_ident() == self._thread:
            self._records.append(vars(record) | {"msg": record.getMessage(), "args": None})

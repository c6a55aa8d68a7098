"""Playing games on this machine's worker processes."""

import functools
import time
from collections.abc import Callable, Collection
from typing import Any

from bots.external.identity import Identity
from bots.processes.child import WorkerError
from bots.processes.cores import usable_cores
from bots.processes.pool import Pool
from bots.processes.system import native
from bots.processes.worker import WorkerLink
from bots.specs.sources import BuiltIn
from potion_ai.errors import InputError, quote
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import TRIAL, Fixture
from tournaments.running.match import Match, Played

_POLL_SECONDS = 0.05
_BATCH_SECONDS = 0.15
_MAX_BATCH = 2048
# With these batch sizes the runner sleeps before it reads results, so that it wakes and writes
# less often. Smaller batches would leave the workers idle, and larger ones would fill their pipes.
_SLEEP_BATCH_SIZES = range(9, 300)
_SLEEP_SECONDS = 0.025

Take = Callable[[int, int], list[Fixture]]  # (count, worker's number) to at most `count` games
Prepare = Callable[[], object]  # does the one-time compile


class LoadError(InputError):
    """Some bots cannot be loaded. `causes` says why, by the bot's name."""

    def __init__(self, causes: dict[str, str]) -> None:
        super().__init__(causes)
        self.causes = causes

    def __str__(self) -> str:
        return "\n".join(
            f"the bot {quote(name, 200)} cannot be loaded: {cause}"
            for name, cause in self.causes.items()
        )


class BatchSizer:
    """Adjusts `size` to the number of games that one worker plays in `target_seconds`."""

    def __init__(self, target_seconds: float) -> None:
        self.size = 1
        self._target = target_seconds
        self._games = self._seconds = 0.0

    def add(self, games: float, seconds: float) -> None:
        """Record that one worker took `seconds` for `games`."""
        self._games += games
        self._seconds += seconds
        if self._games >= self.size or self._seconds >= self._target:
            fitting = int(self._games * self._target / max(self._seconds, 1e-6))
            self.size = max(1, min(fitting, 4 * self.size, _MAX_BATCH))
            self._games = self._seconds = 0.0


class LocalExecutor:
    """Plays games on this machine. Call `load_bots` and `begin`, then `step` repeatedly."""

    def __init__(self, plan: Plan, jobs: int, prepare: Prepare | None = None) -> None:
        self._plan, self._jobs, self._prepare = plan, jobs, prepare
        self._batch, self._last_step = BatchSizer(_BATCH_SECONDS), time.monotonic()
        serve = functools.partial(_serve, plan.kinds, 2 * jobs <= usable_cores())
        # A plain tuple is pickled faster than a `Fixture`.
        self._pool = Pool[Fixture](serve, tuple, self._compile_unless)
        self._pool.broadcast("plan", plan)
        # Until `load_bots`, one core stays free for the runner's own imports.
        self._pool.grow_to(min(jobs, max(1, usable_cores() - 1)))

    def load_bots(self) -> list[Identity]:
        """Load each external bot in a process, and return all bots' identities in plan order."""
        self._pool.grow_to(self._jobs)
        bots = self._plan.bots
        found: dict[str, Identity | str] = {}  # text is the reason why the bot cannot be loaded
        for number, bot in enumerate(bots):
            if isinstance(bot.source, BuiltIn):
                found[bot.name] = Identity(bot.source.version)
            else:
                self._pool.waiting.append(Fixture(TRIAL, number, (number,), 0))
        while len(found) < len(bots) or not self._pool.has_ready_worker:
            self._pool.hand_out()
            found |= {bots[trial.slot].name: result for trial, result in self._collect()}
        found = {bot.name: found[bot.name] for bot in bots}
        if causes := {name: cause for name, cause in found.items() if isinstance(cause, str)}:
            raise LoadError(causes)
        return [identity for identity in found.values() if isinstance(identity, Identity)]

    def begin(self, match: Match, identities: list[Identity]) -> None:
        self._pool.broadcast("match", (match, identities))
        self._last_step = time.monotonic()

    def step(self, take: Take) -> list[Played]:
        """Hand out games from `take`, wait briefly, and return the games that have ended."""
        self._pool.hand_out(self._batch.size, take)
        if self._batch.size in _SLEEP_BATCH_SIZES:
            time.sleep(_SLEEP_SECONDS)
        played = [Played(fixture, *result) for fixture, result in self._collect()]
        before, self._last_step = self._last_step, time.monotonic()
        self._batch.add(len(played) / self._jobs, self._last_step - before)
        return played

    def close(self) -> list[Played]:
        """End every worker. Return the finished games that `step` has not returned yet."""
        results = self._pool.close()
        return [Played(fixture, *result) for fixture, result in results if fixture.deal != TRIAL]

    def _collect(self) -> list[tuple[Fixture, Any]]:
        try:
            return self._pool.collect(_POLL_SECONDS)
        except WorkerError as error:
            raise WorkerError(
                "the run stopped because of a fault of Potion AI or of this machine, and no bot "
                "has forfeited for it. The games so far are safe, and the same command resumes.\n"
                f"{error}"
            ) from None

    def _compile_unless(self, is_compiled: bool) -> None:
        """A worker checks the kernel cache, so the runner loads Numba only if it must compile."""
        if not is_compiled:
            from bots.kernels import prepare

            self._prepare() if self._prepare else prepare(kinds=self._plan.kinds, early=True)


def _serve(kinds: Collection[str] | None, has_idle_cores: bool, link: WorkerLink) -> None:
    """Import the referee in the worker only, because it loads Numba."""
    from tournaments.running.referee import serve

    if not has_idle_cores:
        native.stop_spinning()
    serve(link, kinds)

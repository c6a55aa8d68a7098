"""The one-time compile, on every core.

It covers the game, the game loop, the built-in bots, the analyzer, and any other entries that the
caller has imported. The compiling processes share their work through the cache.
"""

import contextlib
import functools
import gc
import importlib
import time
from collections.abc import Collection, Iterable

import psutil

from bots.processes.child import wait_for
from bots.processes.cores import usable_cores
from bots.processes.system import native
from bots.processes.worker import Worker, WorkerLink
from bots.specs.kinds import KINDS
from potion_ai.engine.compiler import cache, jit
from potion_ai.engine.compiler.pipeline import load_rules_without_blas
from potion_ai.engine.compiler.units import Unit, compile_units, missing_units
from potion_ai.support.progress import Progress, no_progress

_MAX_COMPILERS = 16  # more would not shorten the wait, as each needs a second to start
_BYTES_PER_COMPILER = 400 << 20
_SMALL_COST = 4000  # less work than this is done before a compiler could start
# At low priority, compilers starve while other programs use the cores. A process cannot raise its
# priority again, so compilers that get less than this share of a core are replaced.
_STARVED_SHARE = 0.4
_CHECK_SECONDS = 1.5
_OUR_PACKAGES = ("potion_ai.", "bots.", "tournaments.")

Kinds = Collection[str] | None  # kinds of built-in bot; None means all, and the analyzer

_background: list["Compilers"] = []


def is_prepared(kinds: Kinds = None) -> bool:
    """True if these kinds of bot are compiled."""
    _register_entries(kinds)
    return jit.is_compiled()


def prepare(
    progress: Progress | None = None,
    kinds: Kinds = None,
    *,
    also: Collection[str] = (),
    early: bool = False,
) -> None:
    """Compile everything, unless `kinds` are compiled. Call it before workers and clocks start.

    `also` names more modules to include. With `early`, return once `kinds` can play. The remainder
    is compiled at low priority, until this process ends or a call without `early` waits for it.
    `progress(percent, 100)` is called only if there is something to wait for.
    """
    report = progress or no_progress
    if _background and early and _background[0].kinds == kinds:
        return
    while _background:
        with contextlib.closing(_background.pop()) as compilers:
            also = [*also, *compilers.modules]
            if not compilers.wait(report):
                _register_entries(None, also)
    if is_prepared(kinds):
        return
    if not early and sum(unit.cost for unit in _missing()) < _SMALL_COST:
        compile_units(_missing(), no_progress)
        return
    report(0, 0)
    imported = [it.__module__ for it in jit.entries if it.__module__.startswith(_OUR_PACKAGES)]
    with contextlib.ExitStack() as cleanup:
        compilers = Compilers(kinds, [*also, *imported], early=early)
        cleanup.callback(compilers.close)
        if compilers.wait(report) and early:
            cleanup.pop_all()
            _background.append(compilers)
            return
    # Whatever is left cannot be cached, is the caller's own, or has an error to be raised here.
    compile_units(_missing(), report)


class Compilers:
    """Processes that compile everything, and `modules` too. They never outlive this process.

    With `early` there are two stages: first `kinds`, and then the remainder at low priority.
    """

    def __init__(self, kinds: Kinds, modules: Collection[str], *, early: bool = False) -> None:
        self.kinds, self.modules = kinds, modules
        self._is_early, self._stage, self._percent = early, 0 if early else 1, 0
        self._finished_stage = -1
        fitting = max(1, psutil.virtual_memory().available // _BYTES_PER_COMPILER)
        count = min(usable_cores(), fitting, _MAX_COMPILERS) if cache.is_writable() else 0
        serve = functools.partial(_serve, kinds, modules, early)
        self._workers = [Worker(serve) for _ in range(count)]

    def are_busy(self, progress: Progress) -> bool:
        """Report the current stage's progress. Return False once it has finished or failed."""
        is_alive = any(worker.poll() is None for worker in self._workers)
        for worker in self._workers:
            for kind, content in worker.receive():
                if kind == "finished":
                    self._finished_stage = max(self._finished_stage, content)
                elif content[0] == self._stage:
                    self._percent = max(self._percent, content[1])
        if self._finished_stage >= self._stage or not is_alive:
            return False
        # Without a total until the work begins, so that the start does not distort the time left.
        progress(self._percent, 100 if self._percent else 0)
        return True

    def wait(self, progress: Progress) -> bool:
        """Wait for the current stage. Return False if it fails, or starves at low priority."""
        checked, used = time.monotonic(), self._processor_seconds()
        while self.are_busy(progress):
            wait_for([worker for worker in self._workers if worker.poll() is None], 0.2)
            if self._is_early and self._stage == 1 and time.monotonic() > checked + _CHECK_SECONDS:
                before, used, checked = used, self._processor_seconds(), time.monotonic()
                if used - before < _STARVED_SHARE * _CHECK_SECONDS:
                    return False
        self._stage, self._percent = self._stage + 1, 0
        return self._finished_stage >= self._stage - 1

    def _processor_seconds(self) -> float:
        seconds = 0.0
        for worker in self._workers:
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(worker.pid)  # on Windows, a launcher of the interpreter
                family = process, *native.descendants(worker.pid)
                seconds += sum(member.cpu_times().user for member in family)
        return seconds

    def close(self) -> None:
        for worker in self._workers:
            worker.close()


def _serve(kinds: Kinds, modules: Collection[str], early: bool, link: WorkerLink) -> None:
    def compile_stage(stage: int) -> None:
        compile_units(_missing(), lambda percent, _: link.send("progress", (stage, percent)))
        link.send("finished", stage)

    gc.disable()  # collecting would take a tenth of the time, and this process is short-lived
    load_rules_without_blas()
    if early:
        _register_entries(kinds)
        compile_stage(0)
        with contextlib.suppress(psutil.Error):
            psutil.Process().nice(native.LOWEST_PRIORITY)
    _register_entries(None, modules)
    compile_stage(1)


def _missing() -> list[Unit]:
    return missing_units(entry.unit() for entry in jit.entries)


def _register_entries(kinds: Kinds, modules: Iterable[str] = ()) -> None:
    """Import the modules whose entries are needed. Importing an entry registers it."""
    if kinds is None:
        modules = [
            *modules,
            "bots.analysis.analyzer",
            "bots.opponents.best_response",
        ]
    for module in ("bots.play.lineup", *modules):
        importlib.import_module(module)
    for kind in KINDS if kinds is None else kinds:
        KINDS[kind].factory({})
        if KINDS[kind].uses_network:
            importlib.import_module("bots.evaluation.network_entry")

"""A child process with three private pipes, which never outlives its parent."""

import contextlib
import functools
import os
import sys
import weakref
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Protocol

import psutil

from bots.processes.system import native

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class WorkerError(OSError):
    """The product or the machine keeps failing, and no bot is to blame."""


class Process(Protocol):
    pid: int

    def poll(self) -> int | None: ...
    def kill(self) -> None: ...
    def wait(self) -> object: ...


# Starts a process in the group, with these descriptors as its standard input, output and error.
Start = Callable[[native.Group, Sequence[int]], Process]


class Child:
    """It reads `input` and writes `answers`. Its standard error is `output`."""

    def __init__(self, start: Start) -> None:
        with contextlib.ExitStack() as far_ends, contextlib.ExitStack() as whole:
            pipes = whole.enter_context(contextlib.ExitStack())
            self.input = pipes.enter_context(contextlib.closing(native.Writer()))
            far_ends.callback(os.close, self.input.far_end)
            self.answers = pipes.enter_context(contextlib.closing(native.Reader()))
            far_ends.callback(os.close, self.answers.far_end)
            self.output = pipes.enter_context(contextlib.closing(native.Reader()))
            far_ends.callback(os.close, self.output.far_end)
            self._processes = whole.enter_context(contextlib.ExitStack())
            self._group = native.Group()
            self._processes.callback(self._group.end)
            ends = self.input.far_end, self.answers.far_end, self.output.far_end
            self._process = start(self._group, ends)
            self._processes.callback(_kill_family, self._process)
            self._finalizer = weakref.finalize(self, _close, whole.pop_all(), os.getpid())
        self.pid = self._process.pid

    def poll(self) -> int | None:
        """The exit status, once there is one."""
        if (status := self._process.poll()) is None:
            self._group.mend()
        return status

    def kill(self) -> None:
        """End the process and all that it started. What it wrote can still be read."""
        self._processes.close()

    def close(self) -> None:
        self._finalizer()


def _close(parts: contextlib.ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it that is exiting
        parts.close()


def _kill_family(process: Process) -> None:
    """The group alone would miss a descendant that has made a session of its own."""
    if process.poll() is None:
        family = native.descendants(process.pid)
        process.kill()
        for member in family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        process.wait()


def wait_for(children: Iterable[Child], seconds: float) -> list[native.Reader]:
    """Sleep until a child writes something or ends. Return the pipes to read."""
    readers: list[native.Reader] = []
    writers = []
    for child in children:
        readers += child.answers, child.output
        writers.append(child.input)
        if child.answers.has_ended:
            seconds = min(seconds, 0.005)  # its exit status is about to come
    return native.wait(readers, writers, seconds)


def running(command: Sequence[str], folder: Path | None = None) -> Start:
    """Start a command. A fixed hash seed gives a bot's sets one order in every process."""
    return functools.partial(_run, command, folder)


def _run(
    command: Sequence[str], folder: Path | None, group: native.Group, ends: Sequence[int]
) -> Process:
    env = _ONE_THREAD | {**os.environ, "PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"}
    return group.start(command, cwd=folder, env=env, stdin=ends[0], stdout=ends[1], stderr=ends[2])


def python_command(module: str) -> list[str]:
    """A command that calls a module's `main` with this process's import path.

    It is a fresh interpreter, not one of `multiprocessing`: that would run the caller's main script
    again, and cannot start children inside a Dask worker. The current folder is left out, where a
    user's own `bots.py` would hide the product's.
    """
    home = str(Path(__file__).parents[2])
    path = [entry for entry in sys.path if entry] + [home] * (home not in sys.path)
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()"
    return [sys.executable, "-P", "-c", code, *map(str, path)]

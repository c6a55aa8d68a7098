"""A child process with three private pipes, which never outlives its parent."""

import contextlib
import os
import sys
import weakref
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal, Protocol

import psutil

from bots.processes.system import native

MAX_LAST_OUTPUT = 4000  # bytes of a child's output that are shown with its failure

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class WorkerError(OSError):
    """A failure of Potion AI or of the machine, and not of a bot."""


class Process(Protocol):
    pid: int

    def poll(self) -> int | None: ...
    def kill(self) -> None: ...
    def wait(self) -> object: ...


# Starts a process in the group, with these descriptors as its standard input, output and error.
Start = Callable[[native.Group, Sequence[int]], Process]


class Child:
    """`input` is the child's standard input, `answers` its output, and `output` its error."""

    def __init__(self, start: Start) -> None:
        with contextlib.ExitStack() as child_ends, contextlib.ExitStack() as cleanup:
            pipes = cleanup.enter_context(contextlib.ExitStack())
            self.input = pipes.enter_context(contextlib.closing(native.Writer()))
            child_ends.callback(os.close, self.input.child_end)
            self.answers = pipes.enter_context(contextlib.closing(native.Reader()))
            child_ends.callback(os.close, self.answers.child_end)
            self.output = pipes.enter_context(contextlib.closing(native.Reader()))
            child_ends.callback(os.close, self.output.child_end)
            self._processes = cleanup.enter_context(contextlib.ExitStack())
            self._group = native.Group()
            self._processes.callback(self._group.end)
            ends = self.input.child_end, self.answers.child_end, self.output.child_end
            self._process = start(self._group, ends)
            self._processes.callback(_kill_family, self._process)
            self._finalizer = weakref.finalize(self, _close, cleanup.pop_all(), os.getpid())
        self.pid = self._process.pid

    def poll(self) -> int | None:
        """The exit status, or None while the process runs."""
        if (status := self._process.poll()) is None:
            self._group.restore_guard()
        return status

    def kill(self) -> None:
        """Kill the process and its descendants. The pipes can still be read."""
        self._processes.close()

    def close(self) -> None:
        self._finalizer()


def _close(parts: contextlib.ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # a fork of the owner must not kill the child when it exits
        parts.close()


def _kill_family(process: Process) -> None:
    """Kill a process and its descendants, including those that have left its process group."""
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
            seconds = min(seconds, 0.005)  # the child is exiting, so poll again soon
    return native.wait(readers, writers, seconds)


def describe_exit(status: int) -> tuple[Literal["exit", "crash", "killed"], str]:
    """How a process ended, as one word and in full. "killed" means by another program."""
    if not (abnormal := native.abnormal_exit(status)):
        return "exit", f"its process exited with status {status}"
    cause, is_from_outside = abnormal
    if is_from_outside:
        return "killed", f"its process was killed by {cause}"
    return "crash", f"its process crashed with {cause}"


def with_last_output(message: str, output: bytes) -> str:
    """The message, followed by the end of what a child printed."""
    text = output[-MAX_LAST_OUTPUT:].decode(errors="replace").strip()
    return f"{message}\nLast output:\n{text}" if text else message


def command_starter(command: Sequence[str], folder: Path | None = None) -> Start:
    """A `Start` that runs a command. The hash seed is fixed, so that sets keep their order."""

    def start(group: native.Group, ends: Sequence[int]) -> Process:
        env = _ONE_THREAD | {**os.environ, "PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"}
        stdin, stdout, stderr = ends
        return group.start(command, cwd=folder, env=env, stdin=stdin, stdout=stdout, stderr=stderr)

    return start


def python_command(module: str) -> list[str]:
    """A command that calls a module's `main` with this process's import path.

    `multiprocessing` is not used: it would run the caller's main script again, and cannot start
    children inside a Dask worker. The current folder is left off the path, because a user's own
    `bots.py` there would hide our package.
    """
    path = [entry for entry in sys.path if entry]
    if (package_root := str(Path(__file__).parents[2])) not in path:
        path.append(package_root)
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()"
    return [sys.executable, "-P", "-c", code, *map(str, path)]

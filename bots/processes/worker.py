"""A worker process, as its parent sees it.

A worker is spawned as a fresh interpreter, but not by `multiprocessing`: that would run the
caller's main script again, and cannot start children inside a Dask worker.
"""

import contextlib
import os
import selectors
import socket
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from bots.cores import usable_cores
from bots.processes.beacon import Beacon, create_memory
from bots.processes.channel import Channel
from bots.processes.group import GuardedProcess
from potion_ai.errors import InputError, quote

if TYPE_CHECKING:
    from bots.processes.child import Link

MAX_JOBS = 256

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class WorkerError(OSError):
    """Workers keep failing, and no bot is to blame."""


class Worker:
    """A process that runs `serve(link)`, with a private channel, and a pipe for what it prints."""

    def __init__(self, serve: Callable[["Link"], None]) -> None:
        ours, theirs = socket.socketpair()
        self.channel = Channel(ours, blocking=False)
        self.output, printed = os.pipe()
        with theirs, contextlib.ExitStack() as stack:
            stack.callback(os.close, printed)
            stack.callback(os.close, memory := create_memory())
            self.beacon = Beacon(memory)
            shared = (theirs.fileno(), memory, self.output)
            self._group = GuardedProcess(
                python_command("bots.processes.child", *shared),
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
                pass_fds=shared,
                # A fixed hash seed gives a bot's sets of strings one order in every worker.
                env=_ONE_THREAD | {"PYTHONHASHSEED": "0", **os.environ, "PYTHONUNBUFFERED": "1"},
            )
        self.process = self._group.process
        os.set_blocking(self.output, False)
        self.channel.send(serve)

    def poll(self) -> int | None:
        """The exit status, once the process has ended."""
        return self._group.poll()

    def read_output(self) -> bytes:
        try:
            return os.read(self.output, 1 << 16)
        except BlockingIOError:
            return b""

    def kill(self) -> None:
        """End the process and all that it started. What it sent can still be read."""
        self._group.end()

    def close(self) -> None:
        self.kill()
        if self.channel.socket.fileno() >= 0:
            self.channel.socket.close()
            os.close(self.output)


def wait_for(workers: Iterable[Worker], seconds: float) -> None:
    """Sleep until a worker sends or prints something, or ends."""
    with selectors.DefaultSelector() as selector:
        for worker in workers:
            worker.channel.flush()
            if worker.channel.is_closed:
                seconds = min(seconds, 0.005)  # its exit status is about to come
                continue
            writing = selectors.EVENT_WRITE if worker.channel.has_unsent else 0
            selector.register(worker.channel.socket, selectors.EVENT_READ | writing)
            selector.register(worker.output, selectors.EVENT_READ)
        selector.select(seconds)


def python_command(module: str, *arguments: object) -> list[str]:
    """A command that calls a module's `main` with this process's import path.

    The current folder is left out, where a user's own `bots.py` would hide the product's.
    """
    home = str(Path(__file__).parents[2])
    path = [entry for entry in sys.path if entry] + [home] * (home not in sys.path)
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main{arguments!r}"
    return [sys.executable, "-P", "-c", code, *map(str, path)]


def count_jobs(jobs: int | None) -> int:
    """The workers to start: as many as asked, or one for each core that this process may use."""
    if jobs is None:
        return min(usable_cores(), MAX_JOBS)
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {quote(jobs)}")
    return jobs


def allow_files_for(jobs: int) -> None:
    """Raise the limit on open files, which macOS sets to 256, to what the workers need."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < (needed := 4 * jobs + 128):
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))

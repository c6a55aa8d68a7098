"""Pipes, process groups, signals and command lines on Linux and macOS."""

import contextlib
import faulthandler
import math
import os
import resource
import select
import shlex
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import psutil

CAN_FORK = sys.platform == "linux"  # the system libraries of macOS do not survive a bare fork
DETACHED: dict[str, Any] = {"start_new_session": True}
LOWEST_PRIORITY = 19
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

READ_SIZE = 1 << 16  # a read that returns less has emptied the pipe

_spin_seconds = 0.00015
_PAGE_SIZE = resource.getpagesize()
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT")
_LISTS_CHILDREN = Path(f"/proc/self/task/{os.getpid()}/children").exists()


class Reader:
    """A pipe from a child, which gets the descriptor `child_end`. Reading never waits."""

    def __init__(self) -> None:
        self.descriptor, self.child_end = os.pipe()
        self.has_ended = False
        os.set_blocking(self.descriptor, False)

    def read(self) -> bytes:
        if self.has_ended:
            return b""
        try:
            data = os.read(self.descriptor, READ_SIZE)
        except BlockingIOError:
            return b""
        self.has_ended = not data
        return data

    def close(self) -> None:
        self.has_ended = True
        os.close(self.descriptor)


class Writer:
    """A pipe to a child. Writing never waits: what does not fit goes out during `wait`."""

    def __init__(self) -> None:
        self.child_end, self.descriptor = os.pipe()
        self.unsent = bytearray()
        os.set_blocking(self.descriptor, False)

    def write(self, data: bytes = b"") -> None:
        self.unsent += data
        try:
            del self.unsent[: os.write(self.descriptor, self.unsent)]
        except BlockingIOError:
            pass
        except OSError:
            self.unsent.clear()  # the child is gone, which reading will show

    def close(self) -> None:
        self.unsent.clear()
        os.close(self.descriptor)


def wait(readers: Sequence[Reader], writers: Iterable[Writer], seconds: float) -> list[Reader]:
    """Sleep until there is something to read or room to write. Return the readers to try."""
    poller, blocked = select.poll(), []
    for reader in readers:
        if not reader.has_ended:
            poller.register(reader.descriptor, select.POLLIN)
    for writer in writers:
        if writer.unsent:
            poller.register(writer.descriptor, select.POLLOUT)
            blocked.append(writer)
    ready = dict(
        (seconds and _spin_seconds and _spin(poller)) or poller.poll(math.ceil(1000 * seconds))
    )
    for writer in blocked:
        writer.write()
    return [reader for reader in readers if reader.descriptor in ready]


def expect_input(descriptor: int) -> None:
    """Busy-wait briefly before a blocking read whose data usually arrives very soon."""
    if _spin_seconds:
        poller = select.poll()
        poller.register(descriptor, select.POLLIN)
        _spin(poller)


def stop_spinning() -> None:
    """Never busy-wait in this process or its forks. That pays only while a core is idle."""
    global _spin_seconds
    _spin_seconds = 0.0


def _spin(poller: Any) -> list[tuple[int, int]]:
    """Poll briefly without sleeping: waking an idle core takes longer than a quick bot's move."""
    end = time.perf_counter() + _spin_seconds
    while not (ready := poller.poll(0)) and time.perf_counter() < end:
        os.sched_yield()
    return list(ready)


class Group:
    """Processes that end together, and that cannot outlive this one.

    A guard waits on a pipe that only this process holds. However this process ends, SIGKILL
    included, the pipe closes and the guard kills the group. Linux's parent death signal would reach
    only the first process, and macOS lacks it.
    """

    def __init__(self) -> None:
        self._guard = _start_guard(0)
        self.id = self._guard.pid

    def start(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(command, process_group=self.id, **options)

    def restore_guard(self) -> None:
        """Replace a guard that was killed."""
        if self._guard.poll() is not None:
            with contextlib.suppress(OSError):
                dead, self._guard = self._guard, _start_guard(self.id)
                dead.communicate()

    def end(self) -> None:
        with contextlib.suppress(OSError):
            os.killpg(self.id, signal.SIGKILL)
        self._guard.communicate()


def _start_guard(group: int) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0", "potion-guard"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=group,
    )


def descendants(pid: int) -> list[psutil.Process]:
    """A process's descendants, from /proc if possible, because psutil scans every process."""
    if not _LISTS_CHILDREN:
        with contextlib.suppress(psutil.Error):
            return psutil.Process(pid).children(recursive=True)
        return []
    found = []
    with contextlib.suppress(OSError):
        for task in Path(f"/proc/{pid}/task").iterdir():
            with contextlib.suppress(OSError):
                for child in map(int, (task / "children").read_bytes().split()):
                    with contextlib.suppress(psutil.Error):
                        found += [psutil.Process(child), *descendants(child)]
    return found


def memory_meter(process: psutil.Process) -> Callable[[], int]:
    """A function that returns a process's resident bytes. On Linux it keeps its file open."""
    if sys.platform != "linux":
        return lambda: process.memory_info().rss
    descriptor = os.open(f"/proc/{process.pid}/statm", os.O_RDONLY)

    def resident_bytes() -> int:
        return int(os.pread(descriptor, 200, 0).split()[1]) * _PAGE_SIZE

    weakref.finalize(resident_bytes, os.close, descriptor)
    return resident_bytes


def abnormal_exit(status: int) -> tuple[str, bool] | None:
    """What ended a process that did not exit by itself, and whether that came from outside."""
    number = -status if status < 0 else status - 128  # a shell adds 128 to its child's signal
    if not 0 < number < 32:
        return None
    name = signal.Signals(number).name
    return name, name in _FROM_OUTSIDE


def prepare_child() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that SIGINT is a kill, not an exception
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a night of crashes must not fill the disk
    faulthandler.enable()
    faulthandler.register(signal.SIGUSR1, all_threads=False)


def print_stack_after(seconds: float) -> None:
    """Do nothing. The parent asks for the stack by a signal, which works even in native code."""


def ask_for_stack(pid: int) -> None:
    with contextlib.suppress(OSError):
        os.kill(pid, signal.SIGUSR1)


def cancel_alarms() -> None:
    for timer in (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF):
        signal.setitimer(timer, 0)


def allow_open_files(count: int) -> None:
    """Raise the limit, which macOS sets to 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < count:
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (count, hard))


def split_command(line: str) -> list[str]:
    return shlex.split(line)


def quote_argument(word: str) -> str:
    return shlex.quote(word)

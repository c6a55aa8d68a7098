"""Child processes that cannot outlive their parent, and time that skips a suspended machine."""

import contextlib
import os
import signal
import subprocess
import time
import weakref
from collections.abc import Sequence
from typing import Any

from potion_ai.errors import InputError

# A longer gap between two looks at the clock means that the machine stood still.
PAUSE = 0.3


class GuardedProcess:
    """A command in a process group of its own, beside a guard that ends the whole group.

    The guard waits on a pipe that only this process holds. However this process ends, SIGKILL
    included, the pipe closes and the guard kills the command with all that it started. Linux's
    parent death signal would reach only the command itself, and other systems lack it.
    """

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self._members = [_start_guard(0)]
        self._group = self._members[0].pid
        self._finalizer = weakref.finalize(self, _end, self._group, self._members, os.getpid())
        try:
            self.process = subprocess.Popen(command, process_group=self._group, **options)
        except BaseException:
            self.end()
            raise
        self._members.append(self.process)

    def poll(self) -> int | None:
        """The command's exit status, once it has one. Also replaces a guard that was killed."""
        status, guard = self.process.poll(), self._members[0]
        if status is None and guard.poll() is not None:
            with contextlib.suppress(OSError):
                self._members[0] = _start_guard(self._group)
                _reap(guard)
        return status

    def end(self) -> None:
        """Kill the group, wait for it and close its pipes. Later calls do nothing."""
        self._finalizer()


def _start_guard(group: int) -> "subprocess.Popen[bytes]":
    require_posix()
    return subprocess.Popen(
        ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0", "potion-guard"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=group,
    )


def _end(group: int, members: list["subprocess.Popen[bytes]"], owner: int) -> None:
    if os.getpid() != owner:
        return  # a fork of the owner is exiting
    with contextlib.suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    for process in members:
        _reap(process)


def _reap(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
        with contextlib.suppress(OSError):
            pipe.close()


def require_posix() -> None:
    if os.name != "posix":
        raise InputError("workers and outside programs need Linux or macOS; on Windows, use WSL")


class WakingClock:
    """Seconds during which this process was awake. Read it several times every `PAUSE`."""

    def __init__(self) -> None:
        self._last = time.monotonic()
        self._awake = 0.0
        self.woke_at = -1.0  # by time.monotonic(), when the latest pause ended

    def read(self) -> float:
        now = time.monotonic()
        if now - self._last > PAUSE:
            self.woke_at = now
            self._awake += PAUSE / 10  # so that time still passes on a machine that always stalls
        else:
            self._awake += now - self._last
        self._last = now
        return self._awake

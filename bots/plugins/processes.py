"""Child processes that cannot outlive their parent, and time that skips a suspended machine."""

import contextlib
import os
import signal
import subprocess
import time
import weakref
from collections.abc import Sequence
from typing import Any

# A longer gap between two looks at the clock means that the machine stood still.
PAUSE = 0.3


class GuardedProcess:
    """A command in a process group of its own, beside a guard that ends the whole group.

    The guard waits on a pipe that only this process holds. However this process ends, SIGKILL
    included, the pipe closes and the guard kills the command with all that it started. Linux's
    parent death signal would reach only the command itself, and other systems lack it.
    """

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        guard = subprocess.Popen(
            ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0", "potion-guard"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        group = [guard]
        self._finalizer = weakref.finalize(self, _end, group, os.getpid())
        try:
            self.process = subprocess.Popen(command, process_group=guard.pid, **options)
        except BaseException:
            self.end()
            raise
        group.append(self.process)

    def end(self) -> None:
        """Kill the group, wait for it and close its pipes. Later calls do nothing."""
        self._finalizer()


def _end(group: list["subprocess.Popen[bytes]"], owner: int) -> None:
    if os.getpid() != owner:
        return  # a fork of the owner is exiting
    with contextlib.suppress(OSError):
        os.killpg(group[0].pid, signal.SIGKILL)
    for process in group:
        process.kill()
        process.wait()
        for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
            with contextlib.suppress(OSError):
                pipe.close()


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

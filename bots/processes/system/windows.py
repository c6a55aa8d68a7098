"""Pipes, job objects, exit codes and command lines on Windows. It mirrors `posix`."""

import sys

assert sys.platform == "win32"

import _winapi
import contextlib
import ctypes
import faulthandler
import math
import msvcrt
import os
import re
import secrets
import shlex
import signal
import struct
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from ctypes import wintypes
from typing import Any

import psutil

CAN_FORK = False
# A hidden console of its own, which its children share, and which outlives the starter's.
DETACHED: dict[str, Any] = {"creationflags": subprocess.CREATE_NO_WINDOW}
LOWEST_PRIORITY = 0x40  # IDLE_PRIORITY_CLASS
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
READ_SIZE = 1 << 16  # a read that returns less has emptied the pipe

_BUFFER = READ_SIZE
_MAX_HANDLES = 60  # that one call can wait for
_CREATE_SUSPENDED = 0x4
_KILL_ON_JOB_CLOSE = 0x2000
_EXTENDED_LIMITS, _EXTENDED_LIMITS_SIZE = 9, 144
_NO_CRASH_DIALOGS = 0x3
_FROM_OUTSIDE = {15: "another program", 0xC000013A: "Ctrl-C", 0xFFFFFFFF: "another program"}
_CRASHES = {0xC0000005: "an access violation", 0xC00000FD: "a stack overflow"}

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE


def _pipe(*, is_inbound: bool) -> tuple[int, int]:
    """Our end and the child's end of a named pipe. An anonymous pipe cannot be waited for."""
    name = rf"\\.\pipe\potion-{secrets.token_hex(16)}"
    access = _winapi.PIPE_ACCESS_INBOUND if is_inbound else _winapi.PIPE_ACCESS_DUPLEX
    mode = access | _winapi.FILE_FLAG_OVERLAPPED | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
    ours = _winapi.CreateNamedPipe(name, mode, 0, 1, _BUFFER, _BUFFER, 0, _winapi.NULL)
    rights = _winapi.GENERIC_WRITE if is_inbound else _winapi.GENERIC_READ
    theirs = _winapi.CreateFile(name, rights, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    return ours, msvcrt.open_osfhandle(theirs, os.O_NOINHERIT)


class Reader:
    """A pipe from a child, which gets the descriptor `child_end`. Reading never waits."""

    def __init__(self) -> None:
        self._handle, self.child_end = _pipe(is_inbound=True)
        self.has_ended = False
        self._reading: Any = None

    def event(self) -> int | None:
        """The event that is set when there is data to read, or None once the pipe has ended."""
        if self._reading is None and not self.has_ended:
            try:
                self._reading = _winapi.ReadFile(self._handle, _BUFFER, overlapped=True)[0]
            except OSError:
                self.has_ended = True
        return self._reading and self._reading.event  # type: ignore[no-any-return]

    def read(self) -> bytes:
        """Read repeatedly, because a pending read returns only the child's first write."""
        data = b""
        while len(data) < _BUFFER and (more := self._read_once()):
            data += more
        return data

    def _read_once(self) -> bytes:
        if (event := self.event()) is None or _winapi.WaitForSingleObject(event, 0):
            return b""
        reading, self._reading = self._reading, None
        try:
            reading.GetOverlappedResult(False)
        except OSError:
            self.has_ended = True
            return b""
        return bytes(reading.getbuffer())

    def close(self) -> None:
        _cancel(self._reading)
        self._reading, self.has_ended = None, True
        _winapi.CloseHandle(self._handle)


class Writer:
    """A pipe to a child. Writing never waits: the system sends what does not fit later."""

    def __init__(self) -> None:
        self._handle, self.child_end = _pipe(is_inbound=False)
        self._writing: list[Any] = []

    def write(self, data: bytes) -> None:
        self._writing = [w for w in self._writing if _winapi.WaitForSingleObject(w.event, 0)]
        with contextlib.suppress(OSError):  # the child is gone, which reading will show
            self._writing.append(_winapi.WriteFile(self._handle, data, overlapped=True)[0])

    def close(self) -> None:
        while self._writing:
            _cancel(self._writing.pop())
        _winapi.CloseHandle(self._handle)


def _cancel(operation: Any) -> None:
    if operation is not None:
        with contextlib.suppress(OSError):
            operation.cancel()
            operation.GetOverlappedResult(True)


def wait(readers: Sequence[Reader], writers: Iterable[Writer], seconds: float) -> list[Reader]:
    """Sleep until there is something to read. Return the readers to try."""
    were_open = [reader for reader in readers if not reader.has_ended]
    events = [event for reader in were_open if (event := reader.event()) is not None]
    if len(events) < len(were_open):
        return were_open
    if 0 < len(events) <= _MAX_HANDLES:
        with contextlib.suppress(InterruptedError):  # by Ctrl-C, whose handler decides what follows
            _winapi.WaitForMultipleObjects(events, False, math.ceil(1000 * seconds))
    else:
        time.sleep(min(seconds, 0.005))
    return were_open


def expect_input(descriptor: int) -> None:
    """Do nothing. An inherited pipe cannot be polled."""


def stop_spinning() -> None:
    """Do nothing. No wait here is a busy one."""


class Group:
    """Processes that end together, and that cannot outlive this one.

    They are in a job object whose only handle is ours. The system ends them when that closes.
    """

    def __init__(self) -> None:
        self._job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = ctypes.create_string_buffer(_EXTENDED_LIMITS_SIZE)
        struct.pack_into("I", limits, 16, _KILL_ON_JOB_CLOSE)
        _checked(_kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, len(limits)))

    def start(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        # The process stays suspended until it is in the job. Its new group does not get Ctrl-C.
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        process = subprocess.Popen(command, creationflags=flags, **options)
        try:
            handle = wintypes.HANDLE(int(process._handle))  # type: ignore[attr-defined]
            _checked(_kernel.AssignProcessToJobObject(self._job, handle))
            psutil.Process(process.pid).resume()
        except BaseException:
            process.kill()
            raise
        return process

    def restore_guard(self) -> None:
        """Do nothing. A job object needs no guard process."""

    def end(self) -> None:
        _kernel.TerminateJobObject(self._job, 15)
        _kernel.CloseHandle(self._job)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def descendants(pid: int) -> list[psutil.Process]:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).children(recursive=True)
    return []


def memory_meter(process: psutil.Process) -> Callable[[], int]:
    """A function that returns a process's resident bytes."""
    return lambda: process.memory_info().rss


def abnormal_exit(status: int) -> tuple[str, bool] | None:
    """What ended a process that did not exit by itself, and whether that came from outside."""
    code = status & 0xFFFFFFFF
    if code in _FROM_OUTSIDE:
        return _FROM_OUTSIDE[code], True
    return (_CRASHES.get(code, f"the code {code:#x}"), False) if code >> 30 == 3 else None


def prepare_child() -> None:
    _kernel.SetErrorMode(_NO_CRASH_DIALOGS)
    faulthandler.enable()


def print_stack_after(seconds: float) -> None:
    """Set a timer in the child, because the parent has no signal to ask for the stack with."""
    if seconds < 1e6:
        faulthandler.dump_traceback_later(max(seconds, 0.001))
    else:
        faulthandler.cancel_dump_traceback_later()


def ask_for_stack(pid: int) -> None:
    """Do nothing. The timer of `print_stack_after` prints the stack."""


def cancel_alarms() -> None:
    """Do nothing. Windows has no alarm signals."""


def allow_open_files(count: int) -> None:
    """Do nothing. The limit on handles is high enough."""


def split_command(line: str) -> list[str]:
    """As on Linux, but a backslash is part of a path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return list(words)


def quote_argument(word: str) -> str:
    """Quote a word for both cmd and PowerShell. A path cannot hold a double quote."""
    return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'

"""Starting a bot's process in milliseconds, by forking a server that has the engine loaded.

The server is forked from a worker before the worker receives the plan, so no fork holds a seed.
"""

import contextlib
import gc
import logging
import os
import signal
import socket
import struct
import threading
import traceback
from collections.abc import Sequence

import psutil

from bots.external import class_server
from bots.processes.child import Process, command_starter, python_command
from bots.processes.system import native

_REQUEST, _REPLY = struct.Struct("ci"), struct.Struct("i")
_START, _POLL, _WAIT = b"s", b"p", b"w"
_REPLY_SECONDS = 60.0
_RUNNING = 1000  # in place of an exit status


class ForkServer:
    """A `Start` that forks the server. If the server has died, it starts a fresh interpreter."""

    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(_REPLY_SECONDS)
        self._asking = threading.Lock()
        with theirs:
            if os.fork() == 0:
                try:
                    self._socket.close()
                    _serve(theirs)
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(1)

    def __call__(self, group: native.Group, ends: Sequence[int]) -> Process:
        if pid := self.ask(_START, group.id, ends):
            return _Forked(self, pid)
        return command_starter(python_command(class_server.__name__))(group, ends)

    def ask(self, kind: bytes, number: int, ends: Sequence[int] = ()) -> int | None:
        with self._asking:
            try:
                socket.send_fds(self._socket, [_REQUEST.pack(kind, number)], ends)
                return int(_REPLY.unpack(self._socket.recv(_REPLY.size))[0])
            except (OSError, struct.error):
                self._socket.close()  # a late reply must not answer another request
                return None


class _Forked:
    """A child of the server. Only the server can get its exit status."""

    def __init__(self, server: ForkServer, pid: int) -> None:
        self.pid, self._server = pid, server
        self._status: int | None = None

    def poll(self) -> int | None:
        return self._fetch_status(_POLL)

    def wait(self) -> int | None:
        return self._fetch_status(_WAIT)

    def kill(self) -> None:
        with contextlib.suppress(OSError):
            os.kill(self.pid, signal.SIGKILL)

    def _fetch_status(self, kind: bytes) -> int | None:
        if self._status is None:
            status = self._server.ask(kind, self.pid)
            if status is None:
                status = _RUNNING if kind == _POLL and _is_alive(self.pid) else -signal.SIGKILL
            self._status = None if status == _RUNNING else status
        return self._status


def _is_alive(pid: int) -> bool:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def _serve(connection: socket.socket) -> None:
    logging.getLogger("potion").handlers.clear()
    while True:
        request, ends, _, _ = socket.recv_fds(connection, _REQUEST.size, 3)
        if not request:
            return
        kind, number = _REQUEST.unpack(request)
        if kind == _START:
            reply = _fork(connection, number, ends)
        else:
            pid, status = os.waitpid(number, os.WNOHANG if kind == _POLL else 0)
            reply = os.waitstatus_to_exitcode(status) if pid else _RUNNING
        connection.sendall(_REPLY.pack(reply))


def _fork(connection: socket.socket, group: int, ends: list[int]) -> int:
    class_server.warm_up()
    gc.freeze()  # otherwise a fork's garbage collector would write to, and so copy, every page
    if (pid := os.fork()) == 0:
        connection.close()
        os.setpgid(0, group)
        for standard, end in enumerate(ends):
            os.dup2(end, standard)
    for end in ends:
        os.close(end)
    if pid == 0:
        class_server.main()
    return pid

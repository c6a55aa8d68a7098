"""A worker: a child that runs the product's own code, and exchanges messages with its parent."""

import contextlib
import logging
import os
import pickle
import struct
import threading
import time
from collections.abc import Callable
from typing import Any

import psutil

from bots.processes.child import MAX_LAST_OUTPUT, Child, command_starter, python_command
from bots.processes.link import HELLO, Link

_FROZEN_SECONDS = 5.0
_LENGTH = struct.Struct("<Q")


class WorkerLink(Link):
    """The worker's end of the connection."""

    def __init__(self) -> None:
        super().__init__()
        self._sending = threading.Lock()

    def send(self, kind: str, content: object = None) -> None:
        data = pickle.dumps((kind, content), pickle.HIGHEST_PROTOCOL)
        with self._sending:
            self.write(_LENGTH.pack(len(data)) + data)


class Worker(Child):
    """The parent's end. It never blocks, even if the worker stops in the middle of a message."""

    def __init__(self, serve: Callable[[WorkerLink], None]) -> None:
        super().__init__(command_starter(python_command(__name__)))
        self._incoming = bytearray()
        self._has_greeted = self._was_suspended = False
        self._last_check = time.monotonic()
        self.last_output = b""
        self.send(serve)

    def send(self, message: object) -> None:
        self.input.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def receive(self) -> list[tuple[str, Any]]:
        """The complete messages that have arrived. Log records go to this process's loggers."""
        self.last_output = (self.last_output + self.output.read())[-MAX_LAST_OUTPUT:]
        while data := self.answers.read():
            self._incoming += data
        if not self._has_greeted:
            if HELLO not in self._incoming:
                return []
            self._has_greeted, self._incoming = True, self._incoming.partition(HELLO)[2]
        messages = []
        while len(self._incoming) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._incoming)[0]
            if len(self._incoming) < end:
                break
            kind, content = pickle.loads(self._incoming[_LENGTH.size : end])
            del self._incoming[:end]
            if kind == "log":
                logging.getLogger(content["name"]).handle(logging.makeLogRecord(content))
            else:
                messages.append((kind, content))
        return messages

    def is_frozen(self) -> bool:
        """Whether the process was suspended at two checks in a row, several seconds apart."""
        if time.monotonic() - self._last_check < _FROZEN_SECONDS:
            return False
        before, self._last_check = self._was_suspended, time.monotonic()
        with contextlib.suppress(psutil.Error):
            self._was_suspended = psutil.Process(self.pid).status() == psutil.STATUS_STOPPED
        return before and self._was_suspended


class _LogSender(logging.Handler):
    """Sends log records down the private pipe. A shared queue deadlocks if a writer is killed."""

    def __init__(self, link: WorkerLink) -> None:
        super().__init__()
        self._link, self._pid = link, os.getpid()

    def emit(self, record: logging.LogRecord) -> None:
        fields = {"name": record.name, "levelno": record.levelno, "levelname": record.levelname}
        self._link.send("log", fields | {"msg": self.format(record), "process": self._pid})


def main() -> None:
    link = WorkerLink()
    log = logging.getLogger("potion")
    log.addHandler(_LogSender(link))
    log.setLevel(logging.INFO)
    log.propagate = False
    serve = link.receive()
    serve(link)
    os._exit(0)


# Without a handler, Python would print our warnings on standard error.
logging.getLogger("potion").addHandler(logging.NullHandler())

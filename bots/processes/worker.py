"""A worker: a child that runs the product's own code, and exchanges messages with its parent."""

import logging
import os
import pickle
import struct
import threading
from collections.abc import Callable
from typing import Any

from bots.processes import faults
from bots.processes.child import Child, python_command, running
from bots.processes.cores import usable_cores
from bots.processes.link import HELLO, Link
from bots.processes.system import native
from potion_ai.errors import InputError, quote

MAX_JOBS = 256

_LENGTH = struct.Struct("<Q")


class WorkerLink(Link):
    """The worker's own end."""

    def __init__(self) -> None:
        super().__init__()
        self._sending = threading.Lock()

    def send(self, kind: str, content: object = None) -> None:
        data = pickle.dumps((kind, content), pickle.HIGHEST_PROTOCOL)
        with self._sending:
            self.write(_LENGTH.pack(len(data)) + data)


class Worker(Child):
    """The parent's end. It never blocks, so a worker that stops halfway holds nobody up."""

    def __init__(self, serve: Callable[[WorkerLink], None]) -> None:
        super().__init__(running(python_command(__name__)))
        self._incoming = bytearray()
        self._has_greeted = False
        self._printed = b""
        self.send(serve)

    def send(self, message: object) -> None:
        self.input.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def receive(self) -> list[tuple[str, Any]]:
        """The whole messages that have come. Log records go to this process's loggers."""
        self._printed = (self._printed + self.output.read())[-faults.MAX_DETAIL :]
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

    def cause_of_death(self, status: int) -> faults.BotError:
        return faults.with_output(faults.fault_of_exit(status), self._printed)


def count_jobs(jobs: int | None) -> int:
    """The workers to start: as many as asked, or one for each core that this process may use."""
    if jobs is None:
        jobs = min(usable_cores(), MAX_JOBS)
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {quote(jobs)}")
    native.allow_open_files(4 * jobs + 128)
    return jobs


class _LogSender(logging.Handler):
    """Log records take the private pipe: a shared queue would deadlock on a killed worker."""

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
    link.receive()(link)
    os._exit(0)


logging.getLogger("potion").addHandler(logging.NullHandler())  # or warnings go to standard error

"""What a worker process does first, and its link to the parent."""

import faulthandler
import fcntl
import gc
import logging
import os
import resource
import signal
import socket
import sys
import termios
import time
from collections import deque
from typing import Any

from bots.processes.beacon import Beacon
from bots.processes.channel import Channel

STACK_SIGNAL = signal.SIGUSR1  # makes a worker print its stack, even from inside native code


class Link:
    """A worker's means of reaching its parent."""

    def __init__(self, channel: int, beacon: int, output: int) -> None:
        for descriptor in (channel, beacon, output):
            os.set_inheritable(descriptor, False)
        self._channel = Channel(socket.socket(fileno=channel), blocking=True)
        self._inbox: deque[Any] = deque()
        self._output = output
        self.beacon = Beacon(beacon)
        self.send = self._channel.send

    def receive(self) -> Any:
        """The next message. Once the parent is gone, the process ends."""
        if not self._inbox:
            self._inbox.extend(self._channel.receive())
        if not self._inbox:
            os._exit(0)
        return self._inbox.popleft()

    def imports_are_done(self) -> None:
        """Collect garbage again, but never among the objects that exist by now."""
        gc.freeze()
        gc.enable()

    def wait_until_read(self) -> None:
        """Let the parent take all that was printed, so that it knows which bot printed it."""
        while any(fcntl.ioctl(self._output, termios.FIONREAD, bytes(4))):
            time.sleep(0.0002)


class _LogSender(logging.Handler):
    """Log records take the private channel: a shared queue would deadlock on a killed worker."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link

    def emit(self, record: logging.LogRecord) -> None:
        fields = {"name": record.name, "levelno": record.levelno, "levelname": record.levelname}
        self._link.send(("log", fields | {"msg": self.format(record), "process": os.getpid()}))


def main(channel: int, beacon: int, output: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a kill from outside, not a bot's exception
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a night of crashes must not fill the disk
    faulthandler.enable()
    faulthandler.register(STACK_SIGNAL, all_threads=False)
    sys.argv = ["potion-worker"]
    link = Link(channel, beacon, output)
    log = logging.getLogger("potion")
    log.addHandler(_LogSender(link))
    log.setLevel(logging.INFO)
    log.propagate = False
    # Importing Numba makes many objects and no garbage: searching them would cost a fifth more.
    gc.disable()
    link.receive()(link)
    os._exit(0)  # a bot's threads and exit handlers are not waited for

"""A Python child's connection to its parent. Creating it also sets the child process up."""

import gc
import io
import os
import pickle
import sys
from typing import Any

from bots.processes.system import native

# Marks where the child's messages begin, since Python's own start-up may print before them.
HELLO = b"\n<potion>\n"


class Link:
    """Reserves standard input and output for messages. `print` then goes to standard error."""

    def __init__(self) -> None:
        self._ends = os.dup(0), os.dup(1)
        _redirect_to_null(0)
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        sys.argv = ["potion"]
        native.prepare_child()
        self._questions = os.fdopen(self._ends[0], "rb", closefd=False)
        if hasattr(os, "register_at_fork"):  # a fork must not read or send messages
            os.register_at_fork(after_in_child=self._disconnect)
        self.write(HELLO)
        # Importing Numba makes many objects and no garbage. The collector would slow it by 20%.
        gc.disable()

    def receive(self) -> Any:
        """The next message. Once the parent is gone, the process ends."""
        native.expect_input(self._ends[0])
        try:
            return pickle.load(self._questions)
        except EOFError:
            os._exit(0)

    def write(self, data: bytes) -> None:
        try:
            while data:
                data = data[os.write(self._ends[1], data) :]
        except BrokenPipeError:
            os._exit(0)

    def imports_are_done(self) -> None:
        """Turn the garbage collector back on, for objects that are created from now on."""
        gc.freeze()
        gc.enable()

    def _disconnect(self) -> None:
        for descriptor in self._ends:
            _redirect_to_null(descriptor, is_inherited=False)


def _redirect_to_null(descriptor: int, *, is_inherited: bool = True) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, descriptor, is_inherited)
    os.close(null)

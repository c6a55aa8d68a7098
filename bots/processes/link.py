"""What a Python child does first, and its link to the parent."""

import gc
import io
import os
import pickle
import sys
from typing import Any

from bots.processes.system import native

# Comes before all that the child sends, since Python's own start-up may print.
HELLO = b"\n<potion>\n"


class Link:
    """Takes standard input and output for the parent's use. What is printed goes to the third."""

    def __init__(self) -> None:
        self._ends = os.dup(0), os.dup(1)
        _silence(0)
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        sys.argv = ["potion"]
        native.prepare_child()
        self._questions = os.fdopen(self._ends[0], "rb", closefd=False)
        if hasattr(os, "register_at_fork"):  # a fork must neither answer nor take a question
            os.register_at_fork(after_in_child=self._cut)
        self.write(HELLO)
        # Importing Numba makes many objects and no garbage: searching them would cost a fifth more.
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
        """Collect garbage again, but never among the objects that exist by now."""
        gc.freeze()
        gc.enable()

    def _cut(self) -> None:
        for descriptor in self._ends:
            _silence(descriptor, is_inherited=False)


def _silence(descriptor: int, *, is_inherited: bool = True) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, descriptor, is_inherited)
    os.close(nothing)

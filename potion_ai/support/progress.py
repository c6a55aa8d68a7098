"""The callback through which a long task reports its progress."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar

Progress = Callable[[int, int], None]  # called with (done, total)
Display = Callable[[str], contextlib.AbstractContextManager[Progress]]  # called with a label

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def no_progress(done: int, total: int) -> None:
    """A `Progress` callback that does nothing."""


def waiting_for(label: str) -> contextlib.AbstractContextManager[Progress]:
    """Yield the callback for a step that many tasks share and that is seldom long, like indexing.

    The step's progress is shown only inside `showing_waits`.
    """
    display = _display.get()
    return display(label) if display else contextlib.nullcontext(no_progress)


@contextlib.contextmanager
def showing_waits(display: Display | None) -> Iterator[None]:
    """Within the block, pass this thread's `waiting_for` steps to `display`, or show none."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)

"""The callback through which a long task reports its progress."""

import contextlib
from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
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


def each_with_progress(label: str, items: Collection[Item]) -> Iterator[Item]:
    """Yield the items as one `waiting_for` step.

    Loop over the result at once: kept in a variable, it would not end the step after an exception.
    """
    with waiting_for(label) as progress:
        for done, item in enumerate(items):
            progress(done, len(items))
            yield item


@contextlib.contextmanager
def showing_waits(display: Display | None) -> Iterator[None]:
    """Within the block, pass this thread's `waiting_for` steps to `display`, or show none."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)

"""The callback through which a long task reports its progress."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # called with (done, total)


def no_progress(done: int, total: int) -> None:
    """A `Progress` callback that does nothing."""

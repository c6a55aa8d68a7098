"""How long work tells how far it is."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # called with the work done, and all of it


def no_progress(done: int, total: int) -> None:
    """For a caller that shows nothing."""

"""Locking a file that several programs may change."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import filelock

from potion_ai.errors import InputError

LOCK_SECONDS = 30


def lock_of(path: Path) -> filelock.BaseFileLock:
    """The lock for `path`. It is a separate hidden file, so `path` can be replaced while locked."""
    real = path.resolve()
    return filelock.FileLock(real.with_name(f".{real.name}.lock"))


@contextlib.contextmanager
def locked(path: Path, lock: filelock.BaseFileLock | None = None) -> Iterator[None]:
    """Hold the lock of a file, and make every disk error name that file.

    A caller that locks the file often can keep `lock_of(path)` and pass it as `lock`.
    """
    try:
        with (lock or lock_of(path)).acquire(timeout=LOCK_SECONDS, poll_interval=0.002):
            yield
    except filelock.Timeout:
        raise InputError(f"{path}: another program has kept it locked for too long") from None
    except OSError as error:
        error.filename = str(path)
        raise

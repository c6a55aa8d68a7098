"""Writing a file atomically: write a temporary file (a draft), then rename it."""

import contextlib
import os
import secrets
import shutil
import socket
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


@contextlib.contextmanager
def replacing(path: Path, *, sync: bool = False) -> Iterator[BinaryIO]:
    """Yield a draft that replaces `path` if the block raises no exception.

    A full disk or a killed process leaves the old file intact. With `sync`, so does a power cut.
    """
    target = Path(os.path.realpath(path))  # replace a symbolic link's target, not the link
    draft = target.with_name(f".{_machine()}-{os.getpid()}-{secrets.token_hex(4)}.draft")
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as device:  # a pipe or a device must not be replaced
                yield device
            return
        with draft.open("xb") as file:
            yield file
            file.flush()
            if sync:
                os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        _rename(draft, target)
        if sync:
            sync_folder(target.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def replace_text(path: Path, text: str, *, sync: bool = False) -> None:
    with replacing(path, sync=sync) as file:
        file.write(text.encode())


def remove_abandoned_drafts(folder: Path) -> None:
    """Delete the drafts that killed processes of this machine have left in a folder."""
    for draft in folder.glob(f".{_machine()}-*-*.draft"):
        import psutil  # slow to import, and there is rarely a draft

        with contextlib.suppress(OSError, ValueError):
            if not psutil.pid_exists(int(draft.name.split("-")[1])):
                draft.unlink()


def sync_folder(folder: Path) -> None:
    """Flush a folder's entries, so a new file survives a power cut. Does nothing on Windows."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _machine() -> str:
    """A tag for this machine, since a process id means nothing to others that share the folder."""
    return f"{zlib.crc32(socket.gethostname().encode(errors='replace')):08x}"


def _rename(draft: Path, target: Path) -> None:
    """Rename with retries: Windows refuses while a reader or a virus scanner has a file open."""
    for pause in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0):
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)

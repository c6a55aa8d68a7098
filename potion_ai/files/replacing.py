"""Writing a file whole or not at all."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


@contextlib.contextmanager
def replacing(path: Path, *, sync: bool = False) -> Iterator[BinaryIO]:
    """Yield a draft that takes the place of `path` if the block ends well.

    A full disk or a kill leaves the old file whole. With `sync`, so does a power cut.
    """
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f".{secrets.token_hex(4)}.draft")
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
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def replace_text(path: Path, text: str, *, sync: bool = False) -> None:
    with replacing(path, sync=sync) as file:
        file.write(text.encode())

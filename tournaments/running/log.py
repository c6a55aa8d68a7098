"""The log of a run. Workers send their records to the runner, which is the file's one writer."""

import contextlib
import logging
import multiprocessing
from collections import Counter, deque
from pathlib import Path

from multiprocessing_logging import MultiProcessingHandler

from potion_ai.support.display_text import printable

MAX_BYTES = 4 << 20  # per logger in one run, so that bots' output cannot crowd out the rest

_log = logging.getLogger("potion")


class _LogFile(logging.FileHandler):
    written = 0

    def emit(self, record: logging.LogRecord) -> None:
        super().emit(record)
        self.written += 1

    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record), lines=True).replace("\n", "\n    ")

    def handleError(self, record: logging.LogRecord) -> None:
        """Ignore the error. A full disk is reported when games are saved."""

    def close(self) -> None:
        with contextlib.suppress(OSError):
            super().close()


class _Writer(MultiProcessingHandler):  # type: ignore[misc]
    _is_closed = True  # until it has its queue, since `logging` closes even a half-made handler


class RunLog(logging.Handler):
    """Collects the `potion` loggers' records, and holds them back until it is given a file."""

    def __init__(self) -> None:
        super().__init__()
        self._early: deque[logging.LogRecord] = deque()
        self._sent = 0
        self._bytes_by_logger: Counter[str] = Counter()
        self._writer: logging.Handler | None = None
        _log.setLevel(logging.INFO)
        _log.addHandler(self)

    def write_to(self, path: Path) -> None:
        file = _LogFile(path, encoding="utf-8")
        file.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(message)s"))
        method = multiprocessing.get_start_method(allow_none=True)
        try:
            self._writer = writer = _Writer("potion-log", file)
        except OSError as error:
            file.close()
            raise OSError(
                f"the log's queue needs a semaphore, and the system gives none ({error.strerror}). "
                "On Linux, /dev/shm must exist, be writable and have room"
            ) from None
        finally:
            multiprocessing.set_start_method(
                method, force=True
            )  # a new queue fixes it, so restore it
        # The handler drains its queue by calling `qsize`, which macOS does not implement.
        writer.queue.qsize = lambda: self._sent - file.written
        while self._early:
            self._send(self._early.popleft())

    def emit(self, record: logging.LogRecord) -> None:
        if self._bytes_by_logger[record.name] > MAX_BYTES:
            return
        text = record.getMessage()
        self._bytes_by_logger[record.name] += len(text) + 40
        if self._bytes_by_logger[record.name] > MAX_BYTES:
            text += "\n(there are too many lines of this kind, so no more of them are logged)"
        record = logging.makeLogRecord(vars(record) | {"msg": text, "args": None})
        self._send(record)

    def close(self) -> None:
        _log.removeHandler(self)
        if self._writer:  # `logging` closes every handler again at exit
            # A last record wakes the handler's thread, which otherwise notices only after 0.2 s.
            self._send(logging.makeLogRecord({"msg": "closed the log"}))
            self._writer.close()
            self._writer = None
        super().close()

    def _send(self, record: logging.LogRecord) -> None:
        if self._writer:
            self._sent += 1
            self._writer.emit(record)
        else:
            self._early.append(record)

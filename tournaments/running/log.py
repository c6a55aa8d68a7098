"""The log of a run. Workers send their records to the runner, which is the file's one writer."""

import contextlib
import logging
from collections import Counter
from pathlib import Path

from multiprocessing_logging import MultiProcessingHandler

from potion_ai.text import printable

MAX_BYTES = 4 << 20  # in one run, for each of: bots' output, forfeits and replays, and the rest

_log = logging.getLogger("potion")


class _File(logging.FileHandler):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record), lines=True).replace("\n", "\n    ")

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by the writer of the games."""

    def close(self) -> None:
        with contextlib.suppress(OSError):
            super().close()


class RunLog(logging.Handler):
    """Collects the `potion` loggers' records, and holds them back until it is given a file."""

    def __init__(self) -> None:
        super().__init__()
        self._early: list[logging.LogRecord] = []
        self._written: Counter[str] = Counter()
        self._writer: logging.Handler | None = None
        _log.setLevel(logging.INFO)
        _log.addHandler(self)

    def write_to(self, path: Path) -> None:
        file = _File(path, encoding="utf-8")
        file.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(message)s"))
        self._writer = writer = MultiProcessingHandler("potion-log", file)
        try:
            writer.queue.qsize()
        except NotImplementedError:  # macOS, where the handler's thread would fail on closing
            writer.queue.qsize = lambda: int(not writer.queue.empty())
        for record in self._early:
            writer.emit(record)
        self._early.clear()

    def emit(self, record: logging.LogRecord) -> None:
        if self._written[record.name] > MAX_BYTES:
            return
        text = record.getMessage()
        self._written[record.name] += len(text) + 40
        if self._written[record.name] > MAX_BYTES:
            text += "\n(there are too many lines of this kind, so no more of them are logged)"
        record = logging.makeLogRecord(vars(record) | {"msg": text, "args": None})
        if self._writer:
            self._writer.emit(record)
        else:
            self._early.append(record)

    def close(self) -> None:
        _log.removeHandler(self)
        writer, self._writer = self._writer, None  # `logging` closes every handler again at exit
        if writer:
            # Its thread sees that it is closed only after a record, or after 0.2 s without one.
            writer.emit(logging.makeLogRecord({"msg": "closed the log"}))
            writer.close()
        super().close()

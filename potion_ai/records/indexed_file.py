"""Reading one record file: the rows of its index, its damage, and the game of any row."""

import contextlib
import os
import stat
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from potion_ai.errors import InputError
from potion_ai.records import cache, codec, frames
from potion_ai.records.contents import Contents
from potion_ai.records.record import Annotation, GameRecord, in_order

# If a file ends inside a frame and changed this recently, wait briefly for its writer to finish.
_LIVE_SECONDS = 1.0
_GRACE_SECONDS = 0.03


class IndexedFile:
    """The index of one file. It is empty until the first `refresh`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.contents = Contents()
        self.rows = self.contents.rows
        self.damage: list[str] = []
        self._stamp: tuple[int, int, int] | None = None

    @contextlib.contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):
                raise InputError(f"{self.path}: not an ordinary file")
            with self.path.open("rb") as file:
                yield file
        except InterruptedError:  # a progress callback has cancelled the work
            raise
        except OSError as error:
            reason = (error.strerror or str(error)).lower()
            raise InputError(f"{self.path}: cannot be read: {reason}") from None
        except codec.UnreadableFileError as error:
            raise codec.UnreadableFileError(f"{self.path}: {error}") from None

    def refresh(self, report: Callable[[float], None]) -> bool:
        """Read what is new in the file, and return whether it had changed.

        `report` is called with the share of the file that has been read.
        """
        with self.opened() as file:
            status = os.fstat(file.fileno())
            stamp = status.st_ino, status.st_size, status.st_mtime_ns
            if stamp == self._stamp:
                return False

            def report_offset(offset: int) -> None:
                report(offset / max(status.st_size, 1))

            report(0)
            before, self._stamp = self._stamp, None
            is_large = status.st_size >= cache.WORTH_STORING
            if before and is_large and before[0] == stamp[0] and self.contents.continues_in(file):
                self.contents.extend(file, report_offset)
            else:
                self.contents = cache.load_contents(self.path, file) if is_large else Contents()
                known = self.contents.end
                self.contents.extend(file, report_offset)
                if self.contents.end - known >= cache.WORTH_STORING:
                    cache.store_contents(self.path, file, self.contents)
            if self.contents.end < status.st_size and time.time() < status.st_mtime + _LIVE_SECONDS:
                time.sleep(_GRACE_SECONDS)
                self.contents.extend(file, report_offset)
            if not self.contents.end:
                raise InputError(f"{self.path}: {_why_unreadable(file)}")
        self._update_rows_and_damage(status.st_size)
        self._stamp = stamp
        return True

    def read(self, file: BinaryIO, row: np.void) -> GameRecord:
        """The game of a row, with its annotations."""
        game = int(row["id"])
        rules = self.contents.rules(int(row["rules_key"]))
        payload = frames.frame_at(file, int(row["offset"]))
        try:
            if payload and rules:
                record = codec.decode_game(payload, rules, self.annotations(file, game))
                if int(record.id, 16) == game:
                    return record
        except InputError as error:
            raise InputError(f"{self.path}: at byte {row['offset']:,}, {error}") from None
        raise InputError(f"{self.path}: the file changed while game {game:016x} was being read")

    def annotations(self, file: BinaryIO, game: int) -> tuple[Annotation, ...]:
        offset_of = self.contents.annotations.get(game, {})
        return in_order(
            item
            for offset in sorted(set(offset_of.values()))
            for item in codec.decode_edit(frames.frame_at(file, offset) or b"")[1].added
            if offset_of.get(item.id) == offset
        )

    def _update_rows_and_damage(self, size: int) -> None:
        """Leave out the games whose rules are lost, and write a message for each kind of damage."""
        contents = self.contents
        self.rows, faults = contents.rows, list(contents.faults)
        if unlisted := contents.fault_count - len(faults):
            faults.append(f"{unlisted:,} more damaged places were skipped")
        keys = self.rows["rules_key"]
        present = {*keys[:1].tolist(), *keys[1:][keys[1:] != keys[:-1]].tolist()}
        if lost := [key for key in present if contents.rules(key) is None]:
            self.rows = self.rows[~np.isin(keys, lost)]
            faults.append(f"the rules of {len(keys) - len(self.rows):,} of its games are lost")
        if size > contents.end:
            faults.append(f"cut short or damaged in its last {size - contents.end:,} bytes")
        self.damage = [f"{self.path}: {fault}" for fault in faults]


def _why_unreadable(file: BinaryIO) -> str:
    file.seek(0)
    start = file.read(200)
    if not start:
        return "the file is empty"
    if frames.MARKER.startswith(start[: len(frames.MARKER)]):
        return "cut short or damaged: nothing in it is whole"
    if b"potion game" in start.lower().replace(b"\0", b""):
        return "a game in text form; `potion import` makes a record of it"
    return "not a file of Potion games"

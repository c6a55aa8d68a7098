"""Writing record files. Every write takes the file's lock, so many programs may share it."""

import contextlib
import io
import os
import shutil
import time
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from potion_ai.errors import InputError
from potion_ai.records import codec, frames
from potion_ai.records.record import GameRecord
from potion_ai.rules.house_rules import Rules
from potion_ai.support.files.locking import lock_of, locked
from potion_ai.support.files.replacing import replacing, sync_folder

# The header is repeated after this many games, so that one bad disk block cannot lose the rules.
_FIRST_HEADER_REPEAT, _HEADER_REPEAT = 16, 256
_SYNC_SECONDS = 5.0
_TAIL_BYTES = 4096  # a writer compares its last bytes to detect that its file was replaced
_COPY_BYTES = 1 << 20

Span = tuple[int, int]  # the offsets at which a frame starts and ends


class RecordWriter:
    """Appends games under one set of rules to a file, which it creates if needed.

    Once `append` returns, a game survives a killed process. A few seconds later it also survives a
    power cut.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        rules: Rules,
        about: Mapping[str, Any] | None = None,
        least_format: int = 1,
    ) -> None:
        self.path, self._rules, self._least_format = Path(path), rules, least_format
        self._header = codec.encode_header(rules, about or {}, least_format)
        self._lock = lock_of(self.path)
        self._synced = time.monotonic()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with locked(self.path, self._lock):
            _check_writable(self.path)
            self._end = _append(self.path, b"")
            # A file that has games already gets this header with the first game under it.
            self._games_to_header = 0 if self._end else _FIRST_HEADER_REPEAT
            self._copies = 2 if self._end else 1
            if not self._end:
                self._end = _append(self.path, 2 * self._header, sync=True)
            self._last_bytes = self._bytes_before(self._end)

    def describe(self, about: Mapping[str, Any]) -> None:
        """Change what the header says. The next games follow the new header."""
        self._header = codec.encode_header(self._rules, about, self._least_format)
        self._games_to_header = 0

    def append(self, *encoded: bytes) -> None:
        """Add games from `encode_game`: all of them or, if the disk is full, none."""
        is_header_due = self._games_to_header <= 0
        data = b"".join((self._header * self._copies if is_header_due else b"", *encoded))
        sync = time.monotonic() > self._synced + _SYNC_SECONDS
        with locked(self.path, self._lock):
            self.check_still_there()
            self._end = _append(self.path, data, sync=sync, known_end=self._end)
            self._last_bytes = self._bytes_before(self._end)
        if sync:
            self._synced = time.monotonic()
        if is_header_due:
            self._games_to_header, self._copies = _HEADER_REPEAT, 1
        self._games_to_header -= len(encoded)

    def close(self) -> None:
        """Wait until all games are on the disk itself."""
        with contextlib.suppress(FileNotFoundError), self.path.open("r+b") as file:
            os.fsync(file.fileno())

    def check_still_there(self) -> None:
        """Raise if the file no longer holds the bytes that were last written to it."""
        if self._bytes_before(self._end) != self._last_bytes:
            raise InputError(
                f"{self.path} was moved, replaced or cut while games were being added to it. "
                "Put it back if you can, and the same command resumes"
            )

    def _bytes_before(self, end: int) -> bytes:
        with contextlib.suppress(FileNotFoundError), self.path.open("rb", buffering=0) as file:
            start = file.seek(max(0, end - _TAIL_BYTES))
            return file.read(end - start)
        return b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def append_edits(path: Path, edits: Mapping[str, codec.Edit]) -> None:
    """Add to the log of each game's annotations. The keys are the games' ids."""
    data = b"".join(codec.encode_edit(game_id, edit) for game_id, edit in edits.items())
    with locked(path):
        path.stat()  # notes alone must not bring back a file that was deleted
        _append(path, data, sync=True)


def save_game(path: str | os.PathLike[str], record: GameRecord) -> None:
    """Save a game atomically, replacing any game in the file that has the same id.

    A new game is saved with its annotations. A replaced game keeps the annotations in the file.
    """
    save_games(path, [record])


def save_games(path: str | os.PathLike[str], records: Iterable[GameRecord]) -> None:
    """Like `save_game` for games with different ids, but reading and writing the file only once."""
    path, games = Path(path).resolve(), [(record, codec.encode_game(record)) for record in records]
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path):
        _check_writable(path)
        spans, stored_rules = _find(path, {codec.id_number(record.id) for record, _ in games})
        replaced, added = {}, bytearray()
        for number, (record, data) in enumerate(games):
            is_header_due = number % _HEADER_REPEAT == _FIRST_HEADER_REPEAT
            if (key := codec.rules_key(record.rules)) not in stored_rules or is_header_due:
                data = 2 * codec.encode_header(record.rules, {}) + data
                stored_rules.add(key)
            if span := spans.get(codec.id_number(record.id)):
                replaced[span] = data
                continue
            added += data
            if record.annotations:
                added += codec.encode_edit(record.id, codec.Edit(record.annotations))
        if replaced:
            _replace(path, replaced)
        if not path.exists():
            with replacing(path, sync=True) as file:  # a killed process leaves no empty file
                file.write(added)
        elif added:
            _append(path, bytes(added), sync=True)


def remove_game(path: Path, game_id: str) -> None:
    """Take a game out of a file atomically. Everything else in the file stays as it is."""
    with locked(path):
        spans, _ = _find(path, {codec.id_number(game_id)})
        _replace(path.resolve(), dict.fromkeys(spans.values(), b""))


def _check_writable(path: Path) -> None:
    """Refuse to add to a file of another kind, or of a newer format."""
    if not path.exists():
        return
    if not path.is_file():
        raise InputError(f"{path}: not an ordinary file")
    with path.open("rb") as file:
        first = next(frames.scan(file), None)
        file.seek(0)
        if first is None and not frames.is_torn_write(file.read(2 * frames.MAX_PAYLOAD)):
            raise InputError(f"{path}: not a file of Potion games, so it is left as it is")
    try:
        if first and first[1][1:2] == bytes([codec.HEADER]):
            codec.decode_header(first[1])
    except codec.UnreadableFileError as error:
        raise codec.UnreadableFileError(f"{path}: {error}") from None
    except InputError:
        pass


def _append(path: Path, data: bytes, *, sync: bool = False, known_end: int = 0) -> int:
    """Write after the last whole frame, and return the new size. A failure adds nothing."""
    with path.open("a+b", buffering=0) as file:
        size = file.seek(0, io.SEEK_END)
        end = size if size == known_end else frames.end_before_torn_write(file, size)
        try:
            if end < size:
                file.truncate(end)
            rest = memoryview(data)
            while rest:
                rest = rest[file.write(rest) :]
            if sync:
                os.fsync(file.fileno())
        except OSError:
            file.truncate(end)
            raise
    if sync and not end:
        sync_folder(path.resolve().parent)
    return end + len(data)


def _find(path: Path, ids: Container[int]) -> tuple[dict[int, Span], set[int]]:
    """The byte range of each of these games that the file has, and the keys of the file's rules."""
    spans, keys = dict[int, Span](), set[int]()
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        for offset, payload in frames.scan(file):
            with contextlib.suppress(InputError), codec.decode_errors("an entry"):
                kind, _, name = codec.unpack(payload)[:3]
                if kind == codec.HEADER:
                    keys.add(name)
                elif kind == codec.GAME and name in ids:
                    spans.setdefault(name, (offset, offset + frames.HEAD_SIZE + len(payload)))
    return spans, keys


def _replace(path: Path, replacements: Mapping[Span, bytes]) -> None:
    with replacing(path, sync=True) as new, path.open("rb") as old:
        for (start, end), data in sorted(replacements.items()):
            while chunk := old.read(min(start - old.tell(), _COPY_BYTES)):
                new.write(chunk)
            new.write(data)
            old.seek(end)
        shutil.copyfileobj(old, new)

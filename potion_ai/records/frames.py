"""Frames: the checksummed pieces that a record file is made of.

    93  c4 03 "POT"  ce <CRC-32>  c6 <length> <payload>

That is a msgpack array of three items, written at fixed widths so that a reader can find the next
frame after damage. `c4 03` is not valid UTF-8, so no name or note can contain the marker.
"""

import struct
from collections.abc import Callable, Iterator
from typing import BinaryIO
from zlib import crc32

from potion_ai.errors import InputError

MARKER = b"\x93\xc4\x03POT\xce"
MAX_PAYLOAD = 4 << 20

_HEAD = struct.Struct(">7sIBI")
_BIN32 = 0xC6
_CHUNK = 1 << 16
_LARGE_PAYLOAD = 4096

HEAD_SIZE = _HEAD.size


def frame(payload: bytes) -> bytes:
    if len(payload) > MAX_PAYLOAD:
        raise InputError(f"too much to save at once: the limit is {MAX_PAYLOAD:,} bytes")
    return _HEAD.pack(MARKER, crc32(payload), _BIN32, len(payload)) + payload


def frame_at(file: BinaryIO, offset: int) -> bytes | None:
    """The payload of the frame at `offset`, if a whole one is there."""
    file.seek(offset)
    head = file.read(HEAD_SIZE)
    if len(head) < HEAD_SIZE:
        return None
    marker, checksum, code, size = _HEAD.unpack(head)
    if marker != MARKER or code != _BIN32 or not 0 < size <= MAX_PAYLOAD:
        return None
    payload = file.read(size)
    return payload if len(payload) == size and crc32(payload) == checksum else None


def scan(
    file: BinaryIO, start: int = 0, on_gap: Callable[[int, int], object] | None = None
) -> Iterator[tuple[int, bytes]]:
    """The offset and payload of each whole frame from `start` on.

    `on_gap(start, end)` is called for damaged bytes between two whole frames. Bytes after the last
    frame are not reported, since a writer may still be writing them.
    """
    file.seek(start)
    unpack = _HEAD.unpack_from
    data, base, at, expected = b"", start, 0, start
    while True:
        more = file.read(_CHUNK)
        data, base, at = data[at:] + more, base + at, 0
        limit = len(data)
        while (body := at + HEAD_SIZE) <= limit:
            marker, checksum, code, size = unpack(data, at)
            end = body + size
            # Skip a large payload that holds a marker: checksumming each would take quadratic time.
            if (
                marker == MARKER
                and code == _BIN32
                and 0 < size <= MAX_PAYLOAD
                and (size < _LARGE_PAYLOAD or data.find(MARKER, body, end) < 0)
            ):
                if end > limit and more:
                    break
                if end <= limit and crc32(payload := data[body:end]) == checksum:
                    if base + at != expected and on_gap:
                        on_gap(expected, base + at)
                    yield base + at, payload
                    at, expected = end, base + end
                    continue
            found = data.find(MARKER, at + 1)
            at = found if found >= 0 else limit - len(MARKER)
        if not more:
            return


def is_torn_write(data: bytes) -> bool:
    """Whether `data` is what a crash leaves: the start of a frame, or a lost write's zeros."""
    written = data.rstrip(b"\0")
    if not MARKER.startswith(written[: len(MARKER)]):
        return False
    if len(written) < HEAD_SIZE:
        return True
    return len(data) < HEAD_SIZE + _HEAD.unpack_from(data)[3] and data.find(MARKER, 1) < 0


def end_before_torn_write(file: BinaryIO, size: int) -> int:
    """The size of a file without a torn write at its end. Other damage is left in place."""
    for reach in (1 << 13, 2 * (HEAD_SIZE + MAX_PAYLOAD)):
        start = end = max(0, size - reach)
        for offset, payload in scan(file, start):
            end = offset + HEAD_SIZE + len(payload)
        if end > start or start == 0:
            file.seek(end)
            return end if is_torn_write(file.read()) else size
    return size

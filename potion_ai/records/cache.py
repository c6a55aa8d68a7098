"""Keeping the index of a large record file in the disk cache."""

from pathlib import Path
from typing import BinaryIO
from zlib import crc32

import msgpack
import numpy as np

from potion_ai.records.contents import Contents
from potion_ai.records.entrants import Entrant
from potion_ai.records.rows import ROW
from potion_ai.rules.stored_rules import NEWEST_FORMAT
from potion_ai.support.cache import Cache, Key

# Scanning fewer bytes than this is as quick as reading the cache.
WORTH_STORING = 2 << 20

_INDEXES = Cache("indexes", max_entries=24, max_bytes=4 << 30)
_SIZE_BYTES = 8  # an entry is the size of its packed fields, those fields, and the rows


def load_contents(path: Path, file: BinaryIO) -> Contents:
    """The stored contents, if the bytes that they cover are unchanged; otherwise empty ones."""
    if data := _INDEXES.load(_key(path)):
        end = _SIZE_BYTES + int.from_bytes(data[:_SIZE_BYTES], "little")
        covered, fields = msgpack.unpackb(data[_SIZE_BYTES:end], strict_map_key=False)
        if covered == _checksum(file, fields["end"]):
            fields["names"] = {tuple(name): place for place, name in enumerate(fields["names"])}
            fields["entrants"] = {tuple(key): Entrant(**each) for key, each in fields["entrants"]}
            return Contents(**fields, rows=np.frombuffer(data, ROW, offset=end))
    return Contents()


def store_contents(path: Path, file: BinaryIO, contents: Contents) -> None:
    fields = dict(vars(contents))
    rows = fields.pop("rows").view(np.uint8)
    fields["names"] = list(contents.names)
    fields["entrants"] = [(key, vars(each)) for key, each in contents.entrants.items()]
    packed = msgpack.packb([_checksum(file, contents.end), fields])
    _INDEXES.store(_key(path), len(packed).to_bytes(_SIZE_BYTES, "little"), packed, rows.data)


def _key(path: Path) -> Key:
    fields = *Contents.__dataclass_fields__, *Entrant.__dataclass_fields__
    return str(path.resolve()), NEWEST_FORMAT, ROW.descr, fields


def _checksum(file: BinaryIO, size: int) -> int:
    file.seek(0)
    checksum = 0
    while size and (chunk := file.read(min(size, 1 << 18))):
        checksum, size = crc32(chunk, checksum), size - len(chunk)
    return checksum

"""Scans a record file for its games, headers and notes. The scan resumes when the file grows."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import numpy as np

from potion_ai.errors import InputError
from potion_ai.records import codec, frames
from potion_ai.records.entrants import UNMARKED, Entrant, entrants_in_header
from potion_ai.records.rows import ROW, Rows, SeatNames, in_schedule_order, join, rows_of
from potion_ai.rules.house_rules import RANGES, Rules

MAX_FAULTS = 20  # that are reported one by one
MAX_MALFORMED = 1000  # games with a good checksum and a wrong shape, which are slow to find

# Small enough for a batch's objects to stay in the processor's cache.
_BATCH = 1024


@dataclass
class Contents:
    """What the first `end` bytes of a file hold. `end` is always the end of a whole frame."""

    end: int = 0
    last_frame: tuple[int, bytes] = (0, b"")
    rows: Rows = field(default_factory=lambda: join([]))
    names: SeatNames = field(default_factory=dict)
    entrants: dict[tuple[str, int], Entrant] = field(default_factory=dict)  # by name and mark
    headers: dict[int, bytes] = field(default_factory=dict)
    # For each game's id, the ids of its annotations with the offset of the edit that added each.
    annotations: dict[int, dict[int, int]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    fault_count: int = 0
    malformed_count: int = 0
    seeds: list[tuple[int, int]] = field(default_factory=list)  # (offset, seed mark from there on)

    def extend(self, file: BinaryIO, report: Callable[[int], None]) -> None:
        """Read the frames after `end`. Now and then, `report` is called with the offset reached."""
        table = bytearray()  # which, unlike an array, grows in place
        games: list[Any] = []
        offsets: list[int] = []
        unpack, payload = codec.unpack, b""
        for offset, payload in frames.scan(file, self.end, self._note_gap):
            try:
                fields = unpack(payload)
                kind = fields[0]
            except (ValueError, TypeError, LookupError):
                self._note_fault(f"the entry at byte {offset:,} is malformed")
                continue
            if kind != codec.GAME:
                self._read_other(kind, offset, payload)
                continue
            games.append(fields)
            offsets.append(offset)
            if len(games) == _BATCH:
                table += join(self._rows_of(games, offsets)).tobytes()
                games, offsets = [], []
                report(offset)
        if not payload:
            return
        self.end, self.last_frame = offset + frames.HEAD_SIZE + len(payload), (offset, payload)
        table += join(self._rows_of(games, offsets)).tobytes()
        self.rows = in_schedule_order(join([self.rows, np.frombuffer(table, ROW)]))
        if self.seeds:
            firsts, seeds = np.array([(0, 0), *self.seeds], np.uint64).T
            self.rows["seed"] = seeds[np.searchsorted(firsts, self.rows["offset"], "right") - 1]
        if self.annotations:
            annotated = [game for game, items in self.annotations.items() if items]
            self.rows["has_notes"] = np.isin(self.rows["id"], np.array(annotated, np.uint64))

    def continues_in(self, file: BinaryIO) -> bool:
        """Whether the file has only grown since, as far as its last known frame tells."""
        offset, payload = self.last_frame
        return frames.frame_at(file, offset) == payload

    def rules(self, key: int) -> Rules | None:
        """The rules of this key. The standard ones are known even if every header is lost."""
        if key in self.headers:
            return codec.decode_header(self.headers[key])[1]
        return _standard_rules().get(key)

    def _read_other(self, kind: object, offset: int, payload: bytes) -> None:
        try:
            if kind == codec.HEADER:
                self._read_header(offset, payload)
            elif kind == codec.EDIT:
                game, edit = codec.decode_edit(payload)
                items = self.annotations.setdefault(game, {})
                for removed in edit.removed:
                    items.pop(removed, None)
                items.update((item.id, offset) for item in edit.added)
        except codec.UnreadableFileError:
            raise
        except InputError as error:
            self._note_fault(f"at byte {offset:,}, {error}")

    def _read_header(self, offset: int, payload: bytes) -> None:
        key = codec.decode_header(payload)[0]
        if self.headers.get(key) == payload and len(self.headers) == 1:
            return  # a writer repeats its header, in case of damage
        self.headers[key], about = payload, codec.decode_about(payload)
        seed = mark % 2**32 if type(mark := about.get("seed_mark")) is int else 0
        if seed != (self.seeds[-1][1] if self.seeds else 0):
            self.seeds.append((offset, seed))
        for entrant in entrants_in_header(about):
            if "entrants" in about:
                self.entrants[entrant.name, entrant.mark] = entrant
            else:
                self.entrants.setdefault((entrant.name, UNMARKED), entrant)

    def _rows_of(self, games: list[Any], offsets: list[int]) -> list[Rows]:
        """The rows of the well-formed games. A batch with a malformed one is split in halves."""
        try:
            with codec.decode_errors("the game"):
                return [rows_of(games, offsets, self.names)] if games else []
        except InputError as error:
            if len(games) == 1:
                self._note_fault(f"at byte {offsets[0]:,}, {error}")
                self.malformed_count += 1
                if self.malformed_count > MAX_MALFORMED:
                    message = f"more than {MAX_MALFORMED:,} of its games are malformed"
                    raise codec.UnreadableFileError(message) from None
                return []
        half = len(games) // 2
        first = self._rows_of(games[:half], offsets[:half])
        return first + self._rows_of(games[half:], offsets[half:])

    def _note_gap(self, start: int, end: int) -> None:
        self._note_fault(f"{end - start:,} damaged bytes from byte {start:,} on were skipped")

    def _note_fault(self, fault: str) -> None:
        self.fault_count += 1
        if len(self.faults) < MAX_FAULTS:
            self.faults.append(fault)


@functools.cache
def _standard_rules() -> dict[int, Rules]:
    fewest, most = RANGES["players"]
    tables = (Rules(players=players) for players in range(fewest, most + 1))
    return {codec.rules_key(rules): rules for rules in tables}

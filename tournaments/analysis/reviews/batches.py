"""Processing many games in batches, and the disk cache for those results and for reviews."""

import copy
import functools
import hashlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bots.analysis.saved_reviews import load_cached, store_cached
from bots.processes.pool import map_jobs
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.roster import Player
from potion_ai.records.rows import Rows
from potion_ai.support.progress import Progress, no_progress

_UNHASHED_FIELDS = ("has_notes", "file", "offset")

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batch(NamedTuple):
    """Consecutive games of a file or a folder."""

    path: Path
    first: int  # the row of the first game
    rows: Rows
    players: list[Player]

    def games(self, on_damage: Callable[[str], object]) -> Iterator[tuple[int, GameRecord]]:
        """Yield each readable game with its index in the batch."""
        faults: list[str] = []
        for read, record in enumerate(self._index().games(on_damage=faults.append)):
            yield read + len(faults), record.with_ladder_names()
        for fault in faults:
            on_damage(fault)

    def file_of(self, place: int) -> Path:
        return self._index().file_of(place)

    def _index(self) -> GameIndex:
        index = copy.copy(_index_at(self.path))
        index.rows, index.players = self.rows, self.players
        return index


def map_batches(
    work: Callable[[Batch], Any],
    key: tuple[object, ...],
    index: GameIndex,
    *,
    size: int,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Iterator[Any]:
    """Yield the result of `work` for each batch of about `size` games, in any order.

    Results are cached, so msgpack must be able to store them. `key` holds everything that a result
    depends on, except the games. No deal is split between batches.
    """
    _index_at.cache_clear()
    uncached, done = [], 0
    for batch in _batches(index, size):
        if (cached := load_cached(*_key_of(batch, key))) is None:
            uncached.append(batch)
        else:
            done += len(batch.rows)
            yield cached
    reached = list(itertools.accumulate((len(batch.rows) for batch in uncached), initial=done))
    work = functools.partial(_work_and_store, work, key)
    yield from map_items(
        work, uncached, jobs, lambda batches: progress(reached[batches], len(index))
    )


def map_items(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    jobs: int | None,
    report: Callable[[int], None],
) -> Iterator[Result]:
    """Yield the result of `work` for each item, in order. One job or one item needs no pool.

    `report` is called with the number of finished items, and can cancel the work by raising.
    """
    if jobs != 1 and len(items) > 1:
        yield from map_jobs(work, items, jobs, lambda done, total: report(done))
        return
    for done, item in enumerate(items):
        report(done)
        yield work(item)


def _work_and_store(work: Callable[[Batch], Any], key: tuple[object, ...], batch: Batch) -> Any:
    result = work(batch)
    store_cached(result, *_key_of(batch, key))
    return result


def _batches(index: GameIndex, size: int) -> Iterator[Batch]:
    deals, first = index.rows["deal"], 0
    while first < len(deals):
        end = min(first + size, len(deals))
        while end < min(len(deals), first + 4 * size) and deals[end] == deals[end - 1] >= 0:
            end += 1
        yield Batch(index.path.absolute(), first, index.rows[first:end], index.players)
        first = end


def _key_of(batch: Batch, key: tuple[object, ...]) -> tuple[object, ...]:
    return *key, batch.first, _fingerprint(batch.rows)


@functools.lru_cache(maxsize=1)
def _index_at(path: Path) -> GameIndex:
    return GameIndex(path)


def _fingerprint(rows: Rows) -> str:
    """Hash these games for a cache key. Adding a note to a game does not change the hash."""
    digest = hashlib.blake2b(digest_size=16)
    for field in rows.dtype.names or ():
        if field not in _UNHASHED_FIELDS:
            digest.update(rows[field].tobytes())
    return digest.hexdigest()

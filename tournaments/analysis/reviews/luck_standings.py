"""Luck-adjusted standings: measure the luck of each recorded game, and rate without it."""

import dataclasses

import numpy as np

from bots.analysis.analyzer import Analyzer
from bots.analysis.luck import deal_luck, draw_luck, par_of, was_dealt
from bots.analysis.method import Method
from potion_ai import InputError
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.rows import MAX_SEATS
from potion_ai.support.progress import Progress, no_progress
from tournaments.analysis.reviews.batches import Batch, map_batches
from tournaments.analysis.reviews.choosing import aided_games, only_rows, with_opening_tag
from tournaments.stats.intervals import Floats
from tournaments.stats.luck import without_luck
from tournaments.stats.results import win_shares
from tournaments.stats.standings import Anchor, Standings, compute_standings, with_plan

_BATCH = 100
_METHOD = Method(effort=0.1)


def adjusted_standings(
    index: GameIndex,
    *,
    anchor: Anchor | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Standings:
    index.row_of(1)  # raises an error if there are no games
    if (is_aided := aided_games(index)).all():
        raise InputError(f"{index.path}: every game is the lesson, or had hints, undo or the tutor")
    index = only_rows(index, ~is_aided) if is_aided.any() else index
    shares = adjusted_shares(index, jobs=jobs, progress=progress)
    standings = with_plan(compute_standings(index, shares, anchor), index)
    notice = "Luck-adjusted: luck is removed as far as it affected these players' results."
    if left_out := int(is_aided.sum()):
        notice += f" The lesson and games with hints, undo or the tutor are left out: {left_out:,}."
    return dataclasses.replace(standings, warnings=(notice, *standings.warnings))


def adjusted_shares(
    index: GameIndex, *, jobs: int | None = None, progress: Progress = no_progress
) -> Floats:
    """Each seat's win share without luck, by row. In one game it may lie outside 0 to 1."""
    shares = win_shares(index.rows["winners"].astype(np.int64))
    luck = luck_by_row(index, jobs=jobs, progress=progress)
    return without_luck(shares, luck, index.rows)


def luck_by_row(
    index: GameIndex, *, jobs: int | None = None, progress: Progress = no_progress
) -> Floats:
    """Each seat's luck in each game of the index."""
    luck = np.zeros((len(index), MAX_SEATS))
    key = "luck", *_METHOD.key
    for first, part in map_batches(
        _luck_of_batch, key, index, size=_BATCH, jobs=jobs, progress=progress
    ):
        luck[first : first + len(part)] = part
    return luck


def _game_luck(record: GameRecord, analyzer: Analyzer) -> Floats:
    """Each seat's luck in a game: the deal's, and that of every draw."""
    luck = np.zeros(record.rules.players)
    if was_dealt(record):
        luck += deal_luck(record.start, analyzer, par_of(record.rules))
    for position, move in zip(record.positions(), record.moves, strict=False):
        luck += draw_luck(position, move, analyzer) or 0.0
    return luck


def _luck_of_batch(batch: Batch) -> list[object]:
    def refuse(fault: str) -> None:
        raise InputError(fault)

    analyzer = Analyzer(_METHOD)
    luck = np.zeros((len(batch.rows), MAX_SEATS))
    for place, record in batch.games(refuse):
        luck[place, : record.rules.players] = _game_luck(
            with_opening_tag(record, batch.file_of(place)), analyzer
        )
    return [batch.first, luck.tolist()]

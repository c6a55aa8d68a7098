"""Luck-adjusted standings: each game counts its result minus the luck that went into it."""

import dataclasses

import numpy as np

from potion_ai import InputError
from potion_ai.players import Evaluator
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.rows import MAX_SEATS
from potion_ai.review.luck import deal_luck, draw_luck
from tournaments.analysis.batches import Batch, Progress, map_batches, no_progress
from tournaments.analysis.method import Method, par_of
from tournaments.stats.intervals import Floats
from tournaments.stats.results import win_shares
from tournaments.stats.standings import Standings, compute_standings

_BATCH = 200


def adjusted_standings(
    index: GameIndex, *, jobs: int | None = None, progress: Progress = no_progress
) -> Standings:
    index.row_of(1)  # refuses a place without games
    standings = compute_standings(index, adjusted_shares(index, jobs=jobs, progress=progress))
    notice = "Luck-adjusted: each game counts its result minus the luck of its deal and draws."
    return dataclasses.replace(standings, warnings=(notice, *standings.warnings))


def adjusted_shares(
    index: GameIndex, *, jobs: int | None = None, progress: Progress = no_progress
) -> Floats:
    """For each row and seat, the share of the win without luck. One game's may pass 0 or 1."""
    shares = win_shares(index.rows["winners"].astype(np.int64))
    key = "luck", *Method().key
    for first, luck in map_batches(_luck_of, key, index, size=_BATCH, jobs=jobs, progress=progress):
        shares[first : first + len(luck)] -= luck
    return shares


def game_luck(record: GameRecord, evaluator: Evaluator) -> Floats:
    """Each seat's luck in a game: the deal's, and that of every draw."""
    luck = np.array(deal_luck(record.start, evaluator, par_of(record.rules)))
    for position, move in zip(record.positions(), record.moves, strict=False):
        luck += draw_luck(position, move, evaluator) or 0.0
    return luck


def _luck_of(batch: Batch) -> list[object]:
    def refuse(fault: str) -> None:
        raise InputError(fault)

    evaluator = Method().evaluator()
    luck = np.zeros((len(batch.rows), MAX_SEATS))
    for place, record in batch.games(refuse):
        luck[place, : record.rules.players] = game_luck(record, evaluator)
    return [batch.first, luck.tolist()]

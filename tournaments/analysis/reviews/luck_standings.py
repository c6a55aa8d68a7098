"""Luck-adjusted standings: each result, less the part of its luck that shows in results."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from bots.analysis.interface import Evaluator
from bots.analysis.luck import deal_luck, draw_luck, was_dealt
from bots.analysis.method import Method, par_of
from potion_ai import InputError
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.rows import MAX_SEATS, Rows, deal_numbers
from potion_ai.support.progress import Progress, no_progress
from tournaments.analysis.reviews.batches import Batch, map_batches
from tournaments.analysis.reviews.choosing import with_origin
from tournaments.stats.intervals import Floats, Ints
from tournaments.stats.results import win_shares
from tournaments.stats.standings import Anchor, Standings, compute_standings, with_plan

_BATCH = 100
_METHOD = Method(effort=0.1)
_USUAL_WEIGHT = 0.8  # until the games say otherwise
_PRIOR = 3.0  # how firmly: about the squared luck of ten deals


def adjusted_standings(
    index: GameIndex,
    *,
    anchor: Anchor | None = None,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Standings:
    index.row_of(1)  # refuses a place without games
    shares = adjusted_shares(index, jobs=jobs, progress=progress)
    standings = with_plan(compute_standings(index, shares, anchor), index)
    notice = "Luck-adjusted: as much luck is taken out as shows in these players' results."
    return dataclasses.replace(standings, warnings=(notice, *standings.warnings))


def adjusted_shares(
    index: GameIndex, *, jobs: int | None = None, progress: Progress = no_progress
) -> Floats:
    """For each row and seat, the share of the win without luck. One game's may pass 0 or 1."""
    shares = win_shares(index.rows["winners"].astype(np.int64))
    luck = luck_by_row(index, jobs=jobs, progress=progress)
    return shares - luck_weights(index.rows, shares, luck)[:, None] * luck


def luck_by_row(
    index: GameIndex, *, jobs: int | None = None, progress: Progress = no_progress
) -> Floats:
    luck = np.zeros((len(index), MAX_SEATS))
    key = "luck", *_METHOD.key
    for first, part in map_batches(_luck_of, key, index, size=_BATCH, jobs=jobs, progress=progress):
        luck[first : first + len(part)] = part
    return luck


def luck_weights(rows: Rows, shares: Floats, luck: Floats) -> Floats:
    """For each game, how much of its luck to take away, from 0 to 1.

    Luck is measured for good players. Weak ones make less of it, and taking all of it from them
    would add noise. So each table's weight is the slope of its results against its luck. A deal's
    weight comes from the other deals alone, which keeps the mean of weighted luck at zero.
    """
    games, seats = np.nonzero((rows["players"] >= 0) & (rows["winners"] != 0)[:, None])
    players = rows["players"][games, seats]
    table = _numbered(*np.sort(rows["players"], axis=1).T)
    deal = _numbered(table, deal_numbers(rows))
    entrant, outing = _numbered(table[games], players), _numbered(deal[games], players)
    won, got = shares[games, seats], luck[games, seats]
    surprise = won - (np.bincount(entrant, won) / np.bincount(entrant))[entrant]
    luck_in_deal = np.bincount(outing, got)[outing]

    def over_other_deals(terms: Floats) -> Floats:
        by_table, by_deal = (np.bincount(key[games], terms, len(rows)) for key in (table, deal))
        return (by_table[table] - by_deal[deal]).astype(float)

    together = over_other_deals(surprise * luck_in_deal) + _PRIOR * _USUAL_WEIGHT
    return np.clip(together / (over_other_deals(got * luck_in_deal) + _PRIOR), 0, 1)


def game_luck(record: GameRecord, evaluator: Evaluator) -> Floats:
    """Each seat's luck in a game: the deal's, and that of every draw."""
    luck = np.zeros(record.rules.players)
    if was_dealt(record):
        luck += deal_luck(record.start, evaluator, par_of(record.rules))
    for position, move in zip(record.positions(), record.moves, strict=False):
        luck += draw_luck(position, move, evaluator) or 0.0
    return luck


def _numbered(*columns: NDArray[np.integer]) -> Ints:
    """The same number, counted from 0, for the rows that are alike in every column."""
    numbers = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        values, places = np.unique(column, return_inverse=True)
        numbers = np.unique(numbers * len(values) + places, return_inverse=True)[1]
    return numbers


def _luck_of(batch: Batch) -> list[object]:
    def refuse(fault: str) -> None:
        raise InputError(fault)

    evaluator = _METHOD.evaluator()
    luck = np.zeros((len(batch.rows), MAX_SEATS))
    for place, record in batch.games(refuse):
        luck[place, : record.rules.players] = game_luck(
            with_origin(record, batch.file_of(place)), evaluator
        )
    return [batch.first, luck.tolist()]

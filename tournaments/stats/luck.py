"""Removing luck from results, which keeps their mean and reduces their variance.

Luck is measured by a strong player's standard. Weaker players gain less from it, so subtracting all
of it would add noise. It is therefore weighted by the slope of the results against the luck: a
control variate.
"""

import numpy as np
from numpy.typing import NDArray

from potion_ai.records.rows import Rows, deal_numbers
from tournaments.stats.intervals import Floats, Ints

_PRIOR_WEIGHT = 0.8
_PRIOR_STRENGTH = 3.0  # about the squared luck of ten deals


def without_luck(shares: Floats, luck: Floats, rows: Rows | None = None) -> Floats:
    """Subtract the weighted `luck` from the win `shares`. Both have a row for each game.

    Give the `rows` of a tournament, in which the games have different players and share deals.
    Without them, the games are taken as independent samples of one lineup, and get one weight.
    """
    if rows is not None:
        return shares - luck_weights(rows, shares, luck)[:, None] * luck
    slope = ((shares - shares.mean(axis=0)) * luck).sum() / max(np.square(luck).sum(), 1e-9)
    return shares - float(np.clip(slope, 0, 1)) * luck


def luck_weights(rows: Rows, shares: Floats, luck: Floats) -> Floats:
    """For each game of a tournament, the fraction of its luck to subtract, from 0 to 1.

    Each lineup (set of players) has its own slope. A deal's weight is fitted on the other deals
    only, which keeps the mean of the weighted luck at zero.
    """
    games, seats = np.nonzero((rows["players"] >= 0) & (rows["winners"] != 0)[:, None])
    players = rows["players"][games, seats]
    lineup = _group_numbers(*np.sort(rows["players"], axis=1).T)
    deal = _group_numbers(lineup, deal_numbers(rows))
    entrant = _group_numbers(lineup[games], players)
    entrant_in_deal = _group_numbers(deal[games], players)
    seat_share, seat_luck = shares[games, seats], luck[games, seats]
    residual = seat_share - (np.bincount(entrant, seat_share) / np.bincount(entrant))[entrant]
    luck_in_deal = np.bincount(entrant_in_deal, seat_luck)[entrant_in_deal]

    def sum_over_other_deals(terms: Floats) -> Floats:
        by_lineup, by_deal = (np.bincount(key[games], terms, len(rows)) for key in (lineup, deal))
        return (by_lineup[lineup] - by_deal[deal]).astype(float)

    covariance = sum_over_other_deals(residual * luck_in_deal) + _PRIOR_STRENGTH * _PRIOR_WEIGHT
    variance = sum_over_other_deals(seat_luck * luck_in_deal) + _PRIOR_STRENGTH
    return np.clip(covariance / variance, 0, 1)


def _group_numbers(*columns: NDArray[np.integer]) -> Ints:
    """Number the rows from 0, with the same number for rows that are equal in every column."""
    numbers = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        values, places = np.unique(column, return_inverse=True)
        numbers = np.unique(numbers * len(values) + places, return_inverse=True)[1]
    return numbers

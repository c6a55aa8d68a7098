"""A person's rating and accuracy, game by game."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from bots.analysis.method import par_of
from bots.specs.levels import LEVELS, RATINGS
from potion_ai.records import GameRecord
from potion_ai.records.app_tags import AppTags, local_date
from potion_ai.support.progress import Progress, no_progress
from tournaments.analysis.profiles.rated import why_unrated
from tournaments.analysis.reviews.summary import result_of
from tournaments.balance.worth import skill_scale
from tournaments.stats.intervals import Estimate

_STEP = 10.0  # rating points between the ratings that are weighed
_FIRST_SPREAD = 350.0  # of what is believed before the first game
_DRIFT = 20.0  # how far a person's strength may move from one game to the next


@dataclass(frozen=True)
class Moment:
    """Where a person stood after a game."""

    game: int
    date: str  # in ISO form and local time
    opponents: Sequence[str]
    result: float | None
    accuracy: float | None  # None if the game was not reviewed
    rating: Estimate | None  # None until a game against rated levels has a result


def trace_history(
    games: Iterable[tuple[int, GameRecord]],
    name: str,
    accuracies: Mapping[int, float | None],
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[Moment]:
    """The numbered games in order of date. Only unaided ones against levels move the rating.

    The rating is a belief over all ratings, which each result updates by Bayes' rule. A result
    counts for what it was worth from that seat, and by how much skill shows under those rules.
    """
    known = [level.rating for level in LEVELS]
    ratings = np.arange(min(known) - 1500, max(known) + 1500, _STEP)
    belief = np.exp(-0.5 * ((ratings - np.mean(known)) / _FIRST_SPREAD) ** 2)
    moments: list[Moment] = []
    rating, scale_of = None, functools.cache(lambda rules: skill_scale(rules, jobs, progress))
    for number, record in sorted(games, key=lambda game: AppTags.read(game[1].tags).date):
        seat, tags = record.players.index(name), AppTags.read(record.tags)
        result, rivals = result_of(record, seat), _rivals_ratings(record, seat)
        if result is not None and rivals and not why_unrated(tags):
            par, scale = np.maximum(par_of(record.rules), 0.01), scale_of(record.rules)
            odds = (
                par[other] / par[seat] * 10 ** (scale * (rival - ratings) / 400)
                for other, rival in rivals.items()
            )
            wins = 1 / (1 + sum(odds))
            belief = ndimage.gaussian_filter1d(belief, _DRIFT / _STEP)
            belief *= wins**result * (1 - wins) ** (1 - result)
            belief /= belief.sum()
            low, high = np.interp([0.025, 0.975], belief.cumsum(), ratings)
            rating = Estimate(float(belief @ ratings), float(low), float(high))
        opponents = record.players[:seat] + record.players[seat + 1 :]
        date = local_date(tags.date)
        moments.append(Moment(number, date, opponents, result, accuracies.get(number), rating))
    return moments


def _rivals_ratings(record: GameRecord, seat: int) -> dict[int, int]:
    """The ratings of the other seats; none unless every one of them is a level."""
    specs = AppTags.read(record.tags).specs
    others = {other: spec for other, spec in enumerate(specs) if other != seat}
    if len(specs) != len(record.players) or not RATINGS.keys() >= {*others.values()}:
        return {}
    return {other: RATINGS[spec] for other, spec in others.items()}

"""A person's rating, game by game, and the rule for which games count toward it."""

import dataclasses
import functools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bots.analysis.luck import par_of
from bots.specs.kinds import LEVELS, RATINGS, Level
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.app_tags import AppTags
from potion_ai.records.places import has_records
from potion_ai.records.record import share_of
from potion_ai.rules.house_rules import Rules
from potion_ai.support.display_text import listed
from potion_ai.support.progress import Progress, no_progress, waiting_for
from tournaments.analysis.reviews.choosing import is_imported
from tournaments.balance.sample import Entrant, Sample, first_deals, shares_among_rivals
from tournaments.practice.own_games import deleted_folder, indexes_of
from tournaments.stats.intervals import Estimate

if TYPE_CHECKING:
    from tournaments.analysis.profiles.profile import Profile

_STEP = 10.0  # rating points between the points of the grid
_PRIOR_DEVIATION = 350.0  # the rating's standard deviation before the first game
_DRIFT = 20.0  # the standard deviation of a person's change in strength from game to game
_SCALE_DEALS, _STRONG_BOT = 1200, "champion:depth=1"
_AIDS = {
    "tutor": "the tutor was used",
    "hint": "a hint was given",
    "undo": "a move was undone",
    "lesson": "it is the lesson",
    "seed": "its seed was chosen",
    "position": "it starts from a chosen position",
}


class Standing(NamedTuple):
    """A person's rating, its change in the latest rated game, and the level to try next."""

    rating: int | None
    change: int | None
    next_level: Level

    def __str__(self) -> str:
        if self.rating is None:
            return "You have no rating yet"
        if self.change is None:
            return f"Your first rating is {self.rating}"
        change = f" ({self.change:+d})" if self.change else ""
        return f"Your rating is {self.rating}{change}".replace("-", "−")


def why_unrated(tags: AppTags) -> str:
    """Return the reason why a game is not rated, or an empty string if it is rated."""
    if tags.aids:
        return listed(_AIDS.get(aid, "it had an aid") for aid in dict.fromkeys(tags.aids))
    people = [spec for spec in tags.specs if spec not in RATINGS]
    return "" if len(people) == 1 else "only games of one person against built-in levels count"


def with_ratings(profile: "Profile", jobs: int | None = None) -> "Profile":
    """Return the profile with the person's rating after each game of its history.

    A rated game that was deleted is added to the history, with the number 0.
    """
    from tournaments.analysis.profiles.profile import PastGame

    name, games = profile.name, list(profile.history)
    if has_records(deleted := deleted_folder(profile.path)):
        kept = {game.record.id for game in games if game.record.winners}
        gone = (it for it in _rated_games(GameIndex(deleted), name) if it.id not in kept)
        games += (PastGame(0, record, record.players.index(name), None) for record in gone)
        games.sort(key=lambda game: AppTags.read(game.record.tags).date)
    with waiting_for("Rating") as progress:
        ratings = list(trace_ratings((game.record for game in games), name, jobs, progress))
    pairs = zip(games, ratings, strict=True)
    history = [dataclasses.replace(game, rating=rating) for game, rating in pairs]
    return dataclasses.replace(profile, history=history)


def standing_of(
    folder: Path, name: str, latest: str = "", progress: Progress = no_progress
) -> Standing:
    """Return the standing of `name` after all the games of a folder, deleted ones included.

    The change is what the game with the id `latest` made, or by default the last rated game.
    The next level is the one nearest to the rating, but at most one above the best that was beaten.
    """
    by_id = {game.id: game for index in indexes_of(folder) for game in _rated_games(index, name)}
    games = sorted(by_id.values(), key=lambda game: AppTags.read(game.tags).date)
    if not games:
        return Standing(None, None, LEVELS[0])

    def rating_after(played: list[GameRecord]) -> int | None:
        *_, last = None, *trace_ratings(played, name, None, progress)
        return round(last.value) if last else None

    now = rating_after(games) or 0
    before = rating_after([game for game in games if game.id != (latest or games[-1].id)])
    won = (game for game in games if game.players.index(name) in game.winners)
    beaten = [RATINGS.get(spec, 0) for game in won for spec in AppTags.read(game.tags).specs]
    within_reach = LEVELS[: 1 + sum(level.rating <= max(beaten, default=0) for level in LEVELS)]
    level = min(within_reach, key=lambda level: abs(level.rating - now))
    return Standing(now, None if before is None else now - before, level)


def _rated_games(index: GameIndex, name: str) -> Iterator[GameRecord]:
    rows = np.flatnonzero((index.rows["winners"] != 0) & ~is_imported(index)).tolist()
    for record in index.games(rows, lambda fault: None):
        if name in record.players and _opponent_ratings(record, record.players.index(name)):
            yield record


def trace_ratings(
    games: Iterable[GameRecord],
    name: str,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Iterator[Estimate | None]:
    """Yield the rating of `name` after each game, or None before the first rated game.

    The rating is a probability distribution over a grid, which each result updates by Bayes' rule.
    The update allows for the seat's advantage, and for how much skill counts under the rules.
    """
    from scipy import ndimage  # imported late, since the play screen needs only `why_unrated`

    known = [level.rating for level in LEVELS]
    grid = np.arange(min(known) - 1500, max(known) + 1500, _STEP)
    belief = np.exp(-0.5 * ((grid - np.mean(known)) / _PRIOR_DEVIATION) ** 2)
    rating, scale_of = None, functools.cache(lambda rules: skill_scale(rules, jobs, progress))
    for record in games:
        seat = record.players.index(name)
        result, opponents = share_of(record.winners, seat), _opponent_ratings(record, seat)
        if result is not None and opponents:
            par, scale = np.maximum(par_of(record.rules), 0.01), scale_of(record.rules)
            odds = (
                par[other] / par[seat] * 10 ** (scale * (elo - grid) / 400)
                for other, elo in opponents.items()
            )
            wins = 1 / (1 + sum(odds))
            belief = ndimage.gaussian_filter1d(belief, _DRIFT / _STEP)
            belief *= wins**result * (1 - wins) ** (1 - result)
            belief /= belief.sum()
            low, high = np.interp([0.025, 0.975], belief.cumsum(), grid)
            rating = Estimate(float(belief @ grid), float(low), float(high))
        yield rating


def _opponent_ratings(record: GameRecord, seat: int) -> dict[int, int]:
    """Return the rating of each other seat. It is empty if the game is not rated for `seat`."""
    tags = AppTags.read(record.tags)
    if why_unrated(tags) or len(tags.specs) != len(record.players) or tags.specs[seat] in RATINGS:
        return {}
    return {other: RATINGS[spec] for other, spec in enumerate(tags.specs) if other != seat}


def skill_scale(rules: Rules, jobs: int | None = None, progress: Progress = no_progress) -> float:
    """Return how much skill counts under these rules, where the standard game has 1.

    It is a strong bot's lead over the weakest level, divided by its lead in the standard game.
    """
    if rules == Rules():
        return 1.0
    strong, weak = Entrant.of(_STRONG_BOT), Entrant.of(LEVELS[0].spec)
    tables = rules, Rules()
    played = first_deals(
        [(Sample(table, strong, 0, weak), _SCALE_DEALS) for table in tables], jobs, progress
    )
    leads = []
    for table, deals in zip(tables, played, strict=True):
        seats, shares = table.players, shares_among_rivals(deals, table.players)
        wins = np.clip([shares[seat::seats].mean() for seat in range(seats)], 0.01, 0.99)
        leads.append(np.log(wins / (1 - wins) * (seats - 1)).mean())  # seat advantages cancel
    return float(np.clip(leads[0] / leads[1], 0, 3))

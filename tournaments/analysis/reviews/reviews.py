"""Reviewing many recorded games. Reviews are kept in the cache, and never change a record."""

import functools
from collections.abc import Iterable, Iterator, Sequence

from bots.analysis.game_review import Review, ReviewedMove
from bots.analysis.method import Method
from bots.analysis.saved_reviews import cached_review, deepest_method, review_record
from bots.analysis.summary import ReviewedGame
from potion_ai import InputError
from potion_ai.records import GameIndex, GameRecord
from potion_ai.support.progress import Progress, no_progress
from tournaments.analysis.reviews.batches import map_items
from tournaments.analysis.reviews.choosing import load_game

_GAMES_FOR_POOL = 3  # with fewer, starting workers takes longer than they save


def review_rows(
    index: GameIndex,
    rows: Sequence[int],
    method: Method | None,
    *,
    jobs: int | None = None,
    progress: Progress = no_progress,
    damage: list[str],
) -> list[ReviewedGame]:
    """Review the games of these rows. Without a method, each game gets its deepest review.

    A game that cannot be replayed adds a message to `damage`.
    """
    records = dict(replayable(index, rows, damage))
    reviews: dict[int, Review | None] = {
        row: cached_review(record, method or deepest_method(record))
        for row, record in records.items()
    }
    method = method or Method()
    pending = [row for row, review in reviews.items() if review is None]
    threads, jobs = (1, jobs) if len(pending) * method.effort >= _GAMES_FOR_POOL else (jobs, 1)
    work = functools.partial(review_record, method=method, jobs=threads)
    results = map_items(
        work, [records[row] for row in pending], jobs, lambda n: progress(n, len(pending))
    )
    reviews.update(zip(pending, results, strict=True))
    return [ReviewedGame(row + 1, records[row], done) for row, done in reviews.items() if done]


def errors_of(
    games: Sequence[ReviewedGame], name: str | None
) -> list[tuple[ReviewedGame, ReviewedMove]]:
    """List the errors of the player `name`, or of all players, the costliest first."""
    errors = [
        (game, move)
        for game in games
        for move in game.review.errors()
        if name in (None, game.record.players[move.seat])
    ]
    return sorted(errors, key=lambda error: -error[1].grade.loss)


def replayable(
    index: GameIndex, rows: Iterable[int], damage: list[str]
) -> Iterator[tuple[int, GameRecord]]:
    for row in rows:
        try:
            record = load_game(index, row)
            record.positions()
        except InputError as error:
            damage.append(str(error))
        else:
            yield row, record

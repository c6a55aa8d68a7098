"""Reviewing recorded games. Reviews are kept in the cache, and never change a record."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bots.analysis.analyzer import Analyzer, Method, lead_for
from bots.analysis.game_review import Review, ReviewedMove, review_moves
from bots.analysis.grades import Grade, distinct
from bots.analysis.luck import par_of, was_dealt
from bots.analysis.precompute import precompute_answers
from bots.analysis.rollouts import rank_by_rollouts
from bots.processes.cores import count_jobs
from potion_ai import Candidate, InputError, Move, Position
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.codec import rules_key
from potion_ai.support.progress import Progress, no_progress
from tournaments.analysis.reviews.batches import load_cached, map_items, store_cached
from tournaments.analysis.reviews.choosing import load_game

_GAMES_FOR_POOL = 3  # with fewer, starting workers takes longer than they save
_MIN_ROLLOUT_LOSS = 0.02  # a move that loses less is not checked by rollouts
_ROLLOUT_MOVES = 3  # how many of the best moves are compared with the played one


class ReviewedGame(NamedTuple):
    number: int  # among the games of its file or folder, from 1
    record: GameRecord
    review: Review


def review_record(
    record: GameRecord,
    method: Method,
    *,
    jobs: int | None = 1,
    progress: Progress = no_progress,
) -> Review:
    """Return the cached review of a game, or make one. To cancel it, raise in `progress`."""
    if (review := cached_review(record, method)) is not None:
        return review
    positions = record.positions()
    analyzer = precompute_answers(
        positions, record.moves, method.analyzer, count_jobs(jobs), progress
    )
    grade = functools.partial(
        review_moves,
        record.start,
        record.moves,
        analyzer,
        par=par_of(record.rules),
        is_dealt=was_dealt(record),
    )
    review = grade()
    if method.rollouts:
        review = grade(settled=_rolled_out(positions, review, analyzer, method, jobs, progress))
    store_cached(_flatten(review), *_key_of(record, method))
    return review


def cached_review(record: GameRecord, method: Method) -> Review | None:
    cached = load_cached(*_key_of(record, method))
    return None if cached is None else _restore(cached, record)


def review_rows(
    index: GameIndex,
    rows: Sequence[int],
    method: Method,
    *,
    jobs: int | None = None,
    progress: Progress = no_progress,
    damage: list[str],
) -> list[ReviewedGame]:
    """Review the games of these rows. A game that cannot be replayed adds a message to `damage`."""
    records = dict(_replayable(index, rows, damage))
    reviews = {row: cached_review(record, method) for row, record in records.items()}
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


def _replayable(
    index: GameIndex, rows: Sequence[int], damage: list[str]
) -> Iterator[tuple[int, GameRecord]]:
    for row in rows:
        try:
            record = load_game(index, row)
            record.positions()
        except InputError as error:
            damage.append(str(error))
        else:
            yield row, record


def _rolled_out(
    positions: Sequence[Position],
    review: Review,
    analyzer: Analyzer,
    method: Method,
    jobs: int | None,
    progress: Progress,
) -> dict[Position, list[Candidate]]:
    """Rank the best moves and the played move by rollouts, at each costly decision."""
    found = {}
    pending = [move for move in review.moves if move.grade.loss >= _MIN_ROLLOUT_LOSS]
    for done, move in enumerate(pending):
        progress(done, len(pending))
        position = positions[move.number - 1]
        searched = analyzer.candidates(position)
        among = [move.grade.move, *(c.move for c in distinct(position, searched)[:_ROLLOUT_MOVES])]
        lead = lead_for(method.bot)
        rolled = rank_by_rollouts(
            position, method.rollouts, method.bot, method.seed, among=among, lead=lead, jobs=jobs
        )
        lines = {candidate.move: candidate.line for candidate in searched}
        found[position] = [Candidate(c.move, c.value, c.error, lines[c.move]) for c in rolled]
    return found


def _key_of(record: GameRecord, method: Method) -> tuple[object, ...]:
    game = record.id, rules_key(record.rules), str(record.start), " ".join(map(str, record.moves))
    return "review", *game, was_dealt(record), *method.key


def _flatten(review: Review) -> list[Any]:
    def flat_grade(grade: Grade) -> list[Any]:
        moves = [str(move) for move in (grade.best, *grade.line)]
        details = grade.uncertainty, grade.stake, grade.cause
        return [moves, grade.value, grade.loss, grade.verdict, grade.reason, *details]

    moves = [[move.seat, move.stage, move.luck, flat_grade(move.grade)] for move in review.moves]
    return [moves, review.chances, review.deal_luck, review.par]


def _restore(cached: list[Any], record: GameRecord) -> Review:
    moves = []
    for number, (move, entry) in enumerate(zip(record.moves, cached[0], strict=True), 1):
        seat, stage, luck, (texts, value, loss, verdict, reason, *details) = entry
        best, *line = map(Move.parse, texts)
        grade = Grade(move.bare, best, value, loss, verdict, reason, tuple(line), *details)
        moves.append(ReviewedMove(number, seat, move, stage, grade, luck and tuple(luck)))
    return Review(tuple(moves), tuple(map(tuple, cached[1])), *map(tuple, cached[2:]))

"""Reviewing a recorded game through the cache, which also remembers each game's deepest review."""

import dataclasses
from collections.abc import Callable
from typing import Any

import msgpack

from bots.analysis.analyzer import Analyzer
from bots.analysis.game_review import Review, ReviewedMove, review_moves
from bots.analysis.grades import Grade
from bots.analysis.luck import was_dealt
from bots.analysis.method import ROLLOUT_BOT, Method, analyzer_version
from bots.analysis.reasons.draws import DrawReason
from bots.processes.cores import count_jobs
from potion_ai.moves import Move
from potion_ai.records.codec import rules_key
from potion_ai.records.record import GameRecord
from potion_ai.support.cache import Cache
from potion_ai.support.progress import Progress, no_progress

# Part of every key. Raise it when a grade, a reason, a count or their stored form changes.
_REVISION = 9
_REVIEWS = Cache("reviews", max_entries=16_384)


def review_record(
    record: GameRecord,
    method: Method,
    *,
    jobs: int | None = 1,
    progress: Progress = no_progress,
    on_part: Callable[[Review], object] | None = None,
) -> Review:
    """Return the cached review of a game, or make one. To cancel it, raise in `progress`."""
    if (review := cached_review(record, method)) is not None:
        return review
    review = review_moves(
        record.start,
        record.moves,
        Analyzer(method),
        is_dealt=was_dealt(record),
        threads=count_jobs(jobs),
        progress=progress,
        on_part=on_part,
    )
    store_cached(_flatten(review), *_key_of(record), *method.key)
    if method.bot == ROLLOUT_BOT and _depth(method) > _depth(deepest_method(record)):
        store_cached(dataclasses.astuple(method), *_key_of(record), analyzer_version())
    return review


def cached_review(record: GameRecord, method: Method) -> Review | None:
    cached = load_cached(*_key_of(record), *method.key)
    return None if cached is None else _restore(cached, record)


def deepest_method(record: GameRecord) -> Method:
    """The method of the game's deepest cached review, if that is deeper than the default."""
    method = Method(*load_cached(*_key_of(record), analyzer_version()) or ())
    return method if load_cached(*_key_of(record), *method.key) else Method()


def load_cached(*key: object) -> Any:
    """Return what was stored under this key, or None."""
    data = _REVIEWS.load((_REVISION, *key))
    return None if data is None else msgpack.unpackb(data, use_list=False)


def store_cached(result: object, *key: object) -> None:
    _REVIEWS.store((_REVISION, *key), msgpack.packb(result, unicode_errors="replace"))


def _depth(method: Method) -> tuple[float, int]:
    return method.effort, method.rollouts


def _key_of(record: GameRecord) -> tuple[object, ...]:
    game = record.id, rules_key(record.rules), str(record.start), " ".join(map(str, record.moves))
    return "review", *game, was_dealt(record)


def _flatten(review: Review) -> list[Any]:
    def flat(move: ReviewedMove) -> list[dict[str, Any]]:
        grade = _fields(move.grade, "move") | {
            "best": str(move.grade.best),
            "line": list(map(str, move.grade.line)),
        }
        return [_fields(move, "move", "grade"), grade]

    return [list(map(flat, review.moves)), review.chances, review.deal_luck, review.par]


def _fields(item: Any, *left_out: str) -> dict[str, Any]:
    names = (field.name for field in dataclasses.fields(item))
    return {name: getattr(item, name) for name in names if name not in left_out}


def _restore(cached: tuple[Any, ...], record: GameRecord) -> Review:
    def restored(move: Move, entry: tuple[dict[str, Any], dict[str, Any]]) -> ReviewedMove:
        fields, grade = entry
        grade |= {"best": Move.parse(grade["best"]), "line": tuple(map(Move.parse, grade["line"]))}
        fields["luck_reason"] = fields["luck_reason"] and DrawReason(*fields["luck_reason"])
        return ReviewedMove(move=move, grade=Grade(move.bare, **grade), **fields)

    return Review(tuple(map(restored, record.moves, cached[0])), *cached[1:])

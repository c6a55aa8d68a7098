"""Grading one decision against the other moves of its position, in winning chances."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bots.analysis.analyzer import Analyzer
from bots.analysis.reasons import Cause, explain
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position

Verdict = Literal["best", "good", "inaccuracy", "mistake", "blunder", "forced", "unclear"]

# The smallest loss that earns each verdict. Accuracy depends on these too, and cached reviews hold
# verdicts: after a change, raise `_REVISION` in analyzer.py.
BANDS: dict[Verdict, float] = {"blunder": 0.15, "mistake": 0.09, "inaccuracy": 0.05}
MARKS: dict[Verdict, str] = {"blunder": "??", "mistake": "?", "inaccuracy": "?!"}
_NEGLIGIBLE = 0.0005  # a smaller difference would be shown as 0.0%
# The search's uncertainty is this many standard errors of its sampled draws, plus a constant for
# what lies beyond its horizon.
_STANDARD_ERRORS = 2.0
_HORIZON_ERROR = 0.03
_ACCURACY_HALVES_AT = BANDS["mistake"]


@dataclass(frozen=True, slots=True)
class Grade:
    """The grade of one decision. Values are the mover's winning chances, from 0 to 1."""

    move: Move  # without its draw, which never affects a grade
    best: Move
    value: float
    loss: float
    verdict: Verdict
    reason: str
    line: tuple[Move, ...] = ()  # the best move and what should follow, up to the first draw
    uncertainty: float = 0.0  # a loss this small could be the search's own error
    stake: float = 0.0  # what the worst move would have lost
    cause: Cause | None = None  # None unless the move is an error

    @property
    def best_value(self) -> float:
        return self.value + self.loss

    @property
    def is_error(self) -> bool:
        return self.verdict in BANDS

    @property
    def mark(self) -> str:
        """`?!`, `?` or `??` for an error, and otherwise nothing."""
        return MARKS.get(self.verdict, "")


def grade_move(position: Position, move: Move | str, analyzer: Analyzer) -> Grade:
    """Grade a legal move. Whatever an `end` drew is ignored."""
    move = position.with_draw(Move.parse(move).bare).bare  # raises an error for an illegal move
    if is_forced(position):
        return forced_grade(move, analyzer.chances(position)[position.mover])
    return grade_among(position, move, analyzer.candidates(position), analyzer)


def is_forced(position: Position) -> bool:
    """True if there is only one legal move, or if all takes lead to the same position."""
    first, *others = position.legal_moves()
    if first.kind != "take":
        return not others
    reached = position.after(first)
    return all(position.after(move) == reached for move in others)


def distinct(position: Position, candidates: Iterable[Candidate]) -> list[Candidate]:
    """Keep only the first of the takes that lead to the same position."""
    first: dict[object, Candidate] = {}
    for candidate in candidates:
        move = candidate.move
        first.setdefault(position.after(move) if move.spots else move, candidate)
    return list(first.values())


def forced_grade(move: Move, value: float) -> Grade:
    return Grade(move, move, value, 0.0, "forced", "There was no other choice.", (move,))


def grade_among(
    position: Position,
    move: Move,
    candidates: Sequence[Candidate],
    analyzer: Analyzer,
    revised_value: float | None = None,
) -> Grade:
    """Grade a move, without its draw, against the candidates from a search of its position.

    `revised_value` is the move's value as the later play shows it, and replaces the search's value.
    The other moves were not examined as closely, so the revision alone never makes the move an
    error.
    """
    played = next(candidate for candidate in candidates if candidate.move == move)
    search_loss = candidates[0].value - played.value
    if revised_value is not None:
        played = replace(played, value=revised_value)
        others = (c for c in candidates if not is_same(position, move, c.move))
        candidates = sorted([played, *others], key=lambda candidate: -candidate.value)
    best = candidates[0]
    stake = best.value - candidates[-1].value
    loss = best.value - played.value
    if loss < _NEGLIGIBLE or is_same(position, move, best.move):
        reason = "The best move." if stake >= _NEGLIGIBLE else "All moves are equally good."
        return Grade(move, move, best.value, 0.0, "best", reason, played.line or (move,), 0, stake)
    uncertainty = _HORIZON_ERROR + _STANDARD_ERRORS * math.hypot(best.error, played.error)
    verdict = verdict_for(loss, uncertainty if search_loss >= _HORIZON_ERROR else math.inf)
    cause, reason = None, f"Nearly as good as {best.move}."
    if verdict == "unclear":
        reason = f"{best.move} may be better, but the search is not sure of it."
    elif verdict in BANDS:
        cause, reason = explain(position, played, best, analyzer)
    line = best.line or (best.move,)
    return Grade(
        move, best.move, played.value, loss, verdict, reason, line, uncertainty, stake, cause
    )


def verdict_for(loss: float, uncertainty: float) -> Verdict:
    """The verdict on a move that is not the best."""
    band = next((verdict for verdict, least in BANDS.items() if loss >= least), None)
    return "good" if band is None else "unclear" if loss <= uncertainty else band


def accuracy(grades: Iterable[Grade]) -> float | None:
    """The accuracy from 0 to 1, or None if every move was forced."""
    earned, possible = accuracy_parts(grades)
    return earned / possible if possible else None


def accuracy_parts(grades: Iterable[Grade]) -> tuple[float, float]:
    """The numerator and denominator of `accuracy`: the credit earned, and the credit possible.

    A decision has less weight when little was at stake. Otherwise every move in a lost game would
    count as accurate.
    """
    earned = possible = 0.0
    for grade in grades:
        if grade.verdict != "forced":
            weight = min(max(grade.stake, _NEGLIGIBLE) / BANDS["blunder"], 1.0)
            earned += weight * 0.5 ** (grade.loss / _ACCURACY_HALVES_AT)
            possible += weight
    return earned, possible


def is_same(position: Position, move: Move, other: Move) -> bool:
    """Whether two legal moves lead to the same position."""
    return move == other or (move.kind == "take" and position.after(move) == position.after(other))

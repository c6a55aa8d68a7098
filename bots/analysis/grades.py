"""Grading one decision against the other moves of its position, in winning chances."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from bots.analysis.interface import Evaluator
from bots.analysis.reasons import Cause, explain
from potion_ai.moves import Candidate, Move

if TYPE_CHECKING:
    from potion_ai.position import Position

Verdict = Literal["best", "good", "inaccuracy", "mistake", "blunder", "forced", "unclear"]

# The least loss that earns each name. benchmarks/review_verdicts.py shows how they fit the game.
BANDS: dict[Verdict, float] = {"blunder": 0.15, "mistake": 0.09, "inaccuracy": 0.05}
MARKS: dict[Verdict, str] = {"blunder": "??", "mistake": "?", "inaccuracy": "?!"}
_EQUAL = 0.0005  # a smaller gap would be shown as 0.0 points
# The search's error: so many standard errors of its sampled draws, and what lies past its horizon.
_STANDARD_ERRORS = 2.0
_HORIZON_ERROR = 0.03
_ACCURACY_HALVES_AT = BANDS["mistake"]


@dataclass(frozen=True, slots=True)
class Grade:
    """What a decision was worth. Values are the mover's winning chances, from 0 to 1."""

    move: Move  # bare, so a draw is never part of a grade
    best: Move
    value: float
    loss: float
    verdict: Verdict
    reason: str
    line: tuple[Move, ...] = ()  # the best move and what should follow, up to the first draw
    doubt: float = 0.0  # a loss this small could be the search's own error
    stake: float = 0.0  # what the worst move would have lost
    cause: Cause | None = None  # of an error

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


def grade_move(position: "Position", move: Move | str, evaluator: Evaluator) -> Grade:
    """Grade a legal move. Whatever an `end` drew is ignored."""
    move = position.with_draw(Move.parse(move).bare).bare  # refuses an illegal move
    if is_forced(position):
        return forced_grade(move, evaluator.chances(position)[position.mover])
    return grade_among(position, move, evaluator.candidates(position), evaluator)


def is_forced(position: "Position") -> bool:
    """Whether there is no choice: one legal move, or takes that all come to the same."""
    first, *others = position.legal_moves()
    if first.kind != "take":
        return not others
    reached = position.after(first)
    return all(position.after(move) == reached for move in others)


def distinct(position: "Position", candidates: Iterable[Candidate]) -> list[Candidate]:
    """Of the takes that lead to one position, only the first."""
    first: dict[object, Candidate] = {}
    for candidate in candidates:
        move = candidate.move
        first.setdefault(position.after(move) if move.spots else move, candidate)
    return list(first.values())


def forced_grade(move: Move, value: float) -> Grade:
    return Grade(move, move, value, 0.0, "forced", "There was no other choice.", (move,))


def grade_among(
    position: "Position",
    move: Move,
    candidates: Sequence[Candidate],
    evaluator: Evaluator,
    later: float | None = None,
) -> Grade:
    """Grade a bare move by a finished search of its position.

    `later` is its value by a closer look, which then counts. That look alone makes no error of it,
    since the other moves had none.
    """
    played = next(candidate for candidate in candidates if candidate.move == move)
    first_loss = candidates[0].value - played.value
    if later is not None:
        played = replace(played, value=later)
        others = (c for c in candidates if not is_same(position, move, c.move))
        candidates = sorted([played, *others], key=lambda candidate: -candidate.value)
    best = candidates[0]
    stake = best.value - candidates[-1].value
    loss = best.value - played.value
    if loss < _EQUAL or is_same(position, move, best.move):
        reason = "The best move." if stake >= _EQUAL else "Every move comes to the same."
        return Grade(move, move, best.value, 0.0, "best", reason, played.line or (move,), 0, stake)
    doubt = _HORIZON_ERROR + _STANDARD_ERRORS * math.hypot(best.error, played.error)
    verdict = verdict_for(loss, doubt if first_loss >= _HORIZON_ERROR else math.inf)
    cause, reason = None, _excuse(verdict, best.move)
    if verdict in BANDS:
        cause, reason = explain(position, played, best, evaluator)
    line = best.line or (best.move,)
    return Grade(move, best.move, played.value, loss, verdict, reason, line, doubt, stake, cause)


def verdict_for(loss: float, doubt: float) -> Verdict:
    """The name for a move that is not the best."""
    band = next((verdict for verdict, least in BANDS.items() if loss >= least), None)
    return "good" if band is None else "unclear" if loss <= doubt else band


def accuracy(grades: Iterable[Grade]) -> float | None:
    """From 0 to 1, or None without a decision. Forced moves are left out."""
    earned, possible = accuracy_parts(grades)
    return earned / possible if possible else None


def accuracy_parts(grades: Iterable[Grade]) -> tuple[float, float]:
    """The credit earned, and the number of decisions.

    A decision counts in part when little was at stake, or else any move in a lost game would shine.
    """
    earned = possible = 0.0
    for grade in grades:
        if grade.verdict != "forced":
            weight = min(max(grade.stake, _EQUAL) / BANDS["blunder"], 1.0)
            earned += weight * 0.5 ** (grade.loss / _ACCURACY_HALVES_AT)
            possible += weight
    return earned, possible


def is_same(position: "Position", move: Move, other: Move) -> bool:
    """Whether two legal moves lead to the same position."""
    return move == other or (move.kind == "take" and position.after(move) == position.after(other))


def _excuse(verdict: Verdict, best: Move) -> str:
    if verdict == "unclear":
        return f"{best} may be better, but the search is not sure of it."
    return f"Nearly as good as {best}."

"""Grading one decision against the other moves of its position, in winning chances."""

from collections.abc import Iterable
from dataclasses import dataclass

from bots.analysis.analyzer import Analyzer, Comparison
from bots.analysis.reasons import Cause, explain
from bots.analysis.verdicts import BANDS, MARKS, NEGLIGIBLE, Verdict
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position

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
    return grade_of(position, analyzer.compare(position, move), analyzer)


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


def grade_of(position: Position, compared: Comparison, analyzer: Analyzer) -> Grade:
    """Put a comparison into words."""
    played, verdict, stake = compared.played, compared.verdict, compared.stake
    best = played if verdict == "best" else compared.best
    cause, reason = None, f"Nearly as good as {best.move}."
    if verdict == "best":
        reason = "The best move." if stake >= NEGLIGIBLE else "All moves are equally good."
    elif verdict == "unclear":
        reason = f"{best.move} may be better, but the search and the rollouts disagree."
    elif verdict in BANDS:
        cause, reason = explain(position, played, best, analyzer)
    move, value, loss = played.move, played.value, compared.loss
    return Grade(move, best.move, value, loss, verdict, reason, best.line, stake, cause)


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
            weight = min(max(grade.stake, NEGLIGIBLE) / BANDS["blunder"], 1.0)
            earned += weight * 0.5 ** (grade.loss / _ACCURACY_HALVES_AT)
            possible += weight
    return earned, possible

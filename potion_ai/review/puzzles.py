"""An answer to a puzzle: whether it will do, and if not, what refutes it."""

import dataclasses
from collections.abc import Iterable
from typing import NamedTuple

from potion_ai.decisions import Decision
from potion_ai.moves import Move
from potion_ai.players import Candidate, Evaluator
from potion_ai.records import GameRecord
from potion_ai.review.consequences import futures_of
from potion_ai.review.game_review import ReviewedMove
from potion_ai.review.grades import Grade, grade_among
from potion_ai.text import printable
from potion_ai.words import describe_turn


class Attempt(NamedTuple):
    grade: Grade
    solves: bool
    refutation: str  # what follows the move; it never names the better one


def decisions_at(record: GameRecord, errors: Iterable[ReviewedMove], game: str) -> list[Decision]:
    """`game` tells a reader which one it is."""
    positions = record.positions()
    return [
        Decision(
            positions[error.number - 1],
            played=error.grade.move,
            cause=error.grade.cause or "",
            source=f"move {error.number} of {game}",
        )
        for error in errors
    ]


def candidates_of(decision: Decision, evaluator: Evaluator) -> list[Candidate]:
    """The search's, with the decision's own values if it has any."""
    found = evaluator.candidates(decision.position)
    if decision.values:
        found = [dataclasses.replace(c, value=decision.value_of(c.move), error=0) for c in found]
    return sorted(found, key=lambda candidate: -candidate.value)


def attempt(decision: Decision, move: Move, evaluator: Evaluator) -> Attempt:
    """Any move that a review would not call an error solves it, but for the one that was one."""
    position, candidates = decision.position, candidates_of(decision, evaluator)
    grade = grade_among(position, move, candidates, evaluator)
    if not grade.is_error and (move != decision.played or grade.verdict == "best"):
        return Attempt(grade, True, "")
    played = next(candidate for candidate in candidates if candidate.move == move)
    future = futures_of(position, played, evaluator.reply)[0]
    rival = "the opponent" if position.rules.players == 2 else "the next player"
    told = [describe_turn(*future.own.turn, "You")]
    if future.reply:
        may = "After one such draw," if future.own.refill else "Then"
        told.append(describe_turn(*future.reply.turn, f"{may} {rival}"))
    if (last := future.reply or future.own).after.is_over:
        is_shared = position.mover in last.after.winners()
        told.append(f"That ends the game, as {'a shared win' if is_shared else 'a loss'}.")
    return Attempt(grade, False, printable(" ".join(told)))

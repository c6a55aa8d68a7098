"""An answer to a puzzle: whether it will do, and if not, what refutes it."""

import dataclasses
from collections.abc import Iterable
from typing import NamedTuple

from bots.analysis.consequences import sequels_of
from bots.analysis.game_review import ReviewedMove
from bots.analysis.grades import Grade, grade_among, is_same
from bots.analysis.interface import Evaluator
from potion_ai.moves import Candidate, Move
from potion_ai.records import GameRecord
from potion_ai.records.decisions import Decision
from potion_ai.support.display_text import printable
from potion_ai.wording.descriptions import describe_turn


class Attempt(NamedTuple):
    grade: Grade
    solves: bool
    refutation: str  # what follows the move; it never names the better one
    is_repeated: bool = False  # it is the very move that was played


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
    is_repeated = decision.played is not None and is_same(position, move, decision.played)
    if not grade.is_error and not is_repeated:
        return Attempt(grade, True, "")
    played = next(candidate for candidate in candidates if candidate.move == move)
    sequel = sequels_of(position, played, evaluator.reply)[0]
    rival = "the opponent" if position.rules.players == 2 else "the next player"
    told = [describe_turn(*sequel.own.turn, "You")]
    if sequel.reply:
        may = "After one such draw," if sequel.own.refill else "Then"
        told.append(describe_turn(*sequel.reply.turn, f"{may} {rival}"))
    if (last := sequel.reply or sequel.own).after.is_over:
        winners = last.after.winners()
        result = "a win" if len(winners) == 1 else "a shared win"
        told.append(f"That ends the game, as {result if position.mover in winners else 'a loss'}.")
    return Attempt(grade, False, printable(" ".join(told)), is_repeated)

"""Making puzzles from a game's errors, and checking an answer to a puzzle."""

import dataclasses
from collections.abc import Iterable
from typing import NamedTuple

from bots.analysis.analyzer import Analyzer
from bots.analysis.continuations import continuations_of
from bots.analysis.game_review import ReviewedMove
from bots.analysis.grades import Grade, grade_among, is_same
from potion_ai.moves import Candidate, Move
from potion_ai.records import GameRecord
from potion_ai.records.decisions import Decision
from potion_ai.support.display_text import printable
from potion_ai.wording import describe_turn, outcome_for


class Attempt(NamedTuple):
    grade: Grade
    solves: bool
    refutation: str  # describes what follows the move, without revealing the better move
    is_repeated: bool = False  # the answer is the same move that was played in the game


def decisions_at(record: GameRecord, errors: Iterable[ReviewedMove], game: str) -> list[Decision]:
    """Turn errors into puzzles. `game` names the game in each puzzle's source."""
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


def candidates_of(decision: Decision, analyzer: Analyzer) -> list[Candidate]:
    """The analyzer's candidates, with the decision's stored values if it has any."""
    found = analyzer.candidates(decision.position)
    if decision.values:
        found = [dataclasses.replace(c, value=decision.value_of(c.move), error=0) for c in found]
    return sorted(found, key=lambda candidate: -candidate.value)


def attempt(decision: Decision, move: Move, analyzer: Analyzer) -> Attempt:
    """Check an answer. It solves the puzzle unless it is an error or repeats the game's move."""
    position, candidates = decision.position, candidates_of(decision, analyzer)
    grade = grade_among(position, move, candidates, analyzer)
    is_repeated = decision.played is not None and is_same(position, move, decision.played)
    if not grade.is_error and not is_repeated:
        return Attempt(grade, True, "")
    played = next(candidate for candidate in candidates if candidate.move == move)
    continuation = continuations_of(position, played, analyzer.reply)[0]
    rival = "the opponent" if position.rules.players == 2 else "the next player"
    sentences = [describe_turn(*continuation.own.turn, "You")]
    if continuation.reply:
        opening = "After one such draw," if continuation.own.refill else "Then"
        sentences.append(describe_turn(*continuation.reply.turn, f"{opening} {rival}"))
    if (last := continuation.reply or continuation.own).after.is_over:
        sentences.append(f"That ends the game, as {outcome_for(last.after, position.mover)}.")
    return Attempt(grade, False, printable(" ".join(sentences)), is_repeated)

"""Making puzzles from a game's errors, and checking an answer to a puzzle."""

from collections.abc import Iterable
from typing import NamedTuple

from bots.analysis.analyzer import Analyzer, Comparison, is_same
from bots.analysis.continuations import continuations_of
from bots.analysis.game_review import ReviewedMove
from bots.analysis.grades import Grade, grade_of
from bots.analysis.verdicts import band_of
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
            {error.grade.best: error.grade.best_value, error.grade.move: error.grade.value},
            played=error.grade.move,
            cause=error.grade.cause or "",
            source=f"move {error.number} of {game}",
        )
        for error in errors
    ]


def compare_in(decision: Decision, move: Move, analyzer: Analyzer) -> Comparison:
    """Compare a move with the best one, by the decision's own values if they include the move."""
    position, values = decision.position, decision.values
    if not any(is_same(position, move, known) for known in values):
        return analyzer.compare(position, move)
    best, played = (
        Candidate(it, decision.value_of(it), line=analyzer.outcomes.of(position, it, 0).line)
        for it in (max(values, key=values.__getitem__), move)
    )
    stake = best.value - min(values.values())
    return Comparison(best, played, band_of(best.value - played.value), stake)


def attempt(decision: Decision, move: Move, analyzer: Analyzer) -> Attempt:
    """Check an answer. It must be a good move, and not the one that the game had."""
    position, compared = decision.position, compare_in(decision, move, analyzer)
    grade = grade_of(position, compared, analyzer)
    is_repeated = decision.played is not None and is_same(position, move, decision.played)
    if grade.verdict in ("best", "good") and not is_repeated:
        return Attempt(grade, True, "")
    continuation = next(continuations_of(position, compared.played, analyzer.reply, turns=2))
    rival = "the opponent" if position.rules.players == 2 else "the next player"
    sentences = [describe_turn(*continuation.own.turn, "You")]
    if continuation.reply:
        opening = "After one such draw," if continuation.own.refill else "Then"
        sentences.append(describe_turn(*continuation.reply.turn, f"{opening} {rival}"))
    if (last := continuation.reply or continuation.own).after.is_over:
        sentences.append(f"That ends the game, as {outcome_for(last.after, position.mover)}.")
    return Attempt(grade, False, printable(" ".join(sentences)), is_repeated)

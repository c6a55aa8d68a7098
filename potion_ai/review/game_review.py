"""A whole game's review: a grade for each move, luck for each draw, and the sums by seat."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from potion_ai.moves import Move
from potion_ai.players import Candidate, Evaluator
from potion_ai.review.grades import (
    Grade,
    Verdict,
    accuracy,
    forced_grade,
    grade_among,
    is_forced,
    without_overlap,
)
from potion_ai.review.luck import BySeat, deal_luck, draw_luck, par_chances

if TYPE_CHECKING:
    from potion_ai.position import Position

STAGES = ("early", "middle", "late")


@dataclass(frozen=True, slots=True)
class ReviewedMove:
    number: int  # from 1
    seat: int
    move: Move  # as recorded, with its draw
    stage: str
    grade: Grade
    luck: BySeat | None  # None if nothing was drawn


@dataclass(frozen=True, slots=True)
class PlayerReview:
    """One seat's game. Loss and luck are in winning chances, where 1 is a whole game."""

    accuracy: float | None
    loss: float
    verdicts: Counter[Verdict]
    deal_luck: float
    draw_luck: float

    @property
    def luck(self) -> float:
        return self.deal_luck + self.draw_luck


@dataclass(frozen=True, slots=True)
class Review:
    moves: tuple[ReviewedMove, ...]
    chances: tuple[BySeat, ...]  # at the start, and after each move
    deal_luck: BySeat

    def player(self, seat: int) -> PlayerReview:
        grades = [move.grade for move in self.moves if move.seat == seat]
        return PlayerReview(
            accuracy(grades),
            sum(grade.loss for grade in grades),
            Counter(grade.verdict for grade in grades),
            self.deal_luck[seat],
            sum(move.luck[seat] for move in self.moves if move.luck),
        )

    def errors(self) -> list[ReviewedMove]:
        return [move for move in self.moves if move.grade.is_error]


def review_game(
    start: "Position",
    moves: Sequence[Move],
    evaluator: Evaluator,
    *,
    par: BySeat | None = None,
    searched: Mapping["Position", Sequence[Candidate]] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Review a game, finished or not.

    `par` (from `par_chances`) and `searched` (candidates by position) spare work that is done.
    """
    positions = list(itertools.accumulate(moves, type(start).after, initial=start))
    grades: list[Grade] = []
    for position, move in zip(positions, moves, strict=False):
        if not is_forced(position):
            candidates = (searched or {}).get(position) or evaluator.candidates(position)
            grade = grade_among(position, move.bare, candidates)
        elif grades and grades[-1].move.kind != "end":
            grade = forced_grade(move.bare, grades[-1].value)
        else:
            grade = forced_grade(move.bare, evaluator.chances(position)[position.mover])
        if grades and grades[-1].move.kind != "end":
            grades[-1] = without_overlap(grades[-1], grade)
        grades.append(grade)
        if progress:
            progress(len(grades), len(moves))
    stages = _stages(moves)
    steps = list(zip(positions, moves, grades, strict=False))
    reviewed = (
        ReviewedMove(
            number, at.mover, move, stages[number - 1], grade, draw_luck(at, move, evaluator)
        )
        for number, (at, move, grade) in enumerate(steps, 1)
    )
    chances = [_chances(position, grade.best_value, evaluator) for position, _, grade in steps]
    return Review(
        tuple(reviewed),
        (*chances, tuple(evaluator.chances(positions[-1]))),
        deal_luck(start, evaluator, par or par_chances(start.rules, evaluator)),
    )


def _stages(moves: Sequence[Move]) -> list[str]:
    """Each move's third of the game, by turns. Potions tell nothing: many are brewed at the end."""
    turns = list(itertools.accumulate((move.kind == "end" for move in moves[:-1]), initial=0))
    return [STAGES[len(STAGES) * turn // (turns[-1] + 1)] for turn in turns]


def _chances(position: "Position", searched: float, evaluator: Evaluator) -> BySeat:
    """The search's value for the mover; the others share the rest as the quick estimate does."""
    quick = [max(chance, 1e-9) for chance in evaluator.chances(position)]
    scale = (1 - searched) / (sum(quick) - quick[position.mover])
    return tuple(searched if s == position.mover else c * scale for s, c in enumerate(quick))

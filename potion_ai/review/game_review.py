"""A whole game's review: a grade for each move, luck for each draw, and an account by seat.

Between two draws the chances move only by what the moves lose. They are reckoned backward, from
the mean over the next draw or from the result, since a search sees the end of a stretch best. What
that leaves between a draw and the stretch after it is shown as unexplained, and never as luck.
"""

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
    par: float  # its chances before the deal, or at a start that was not dealt
    gifts: float  # what the others' moves lost to it
    unexplained: float  # all that remains, up to its chances at the end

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
        loss = sum(grade.loss for grade in grades)
        draws = sum(move.luck[seat] for move in self.moves if move.luck)
        gifts = sum(
            move.grade.loss * _part_of_gift(self.chances[move.number], move, seat)
            for move in self.moves
        )
        return PlayerReview(
            accuracy(grades),
            loss,
            Counter(grade.verdict for grade in grades),
            self.deal_luck[seat],
            draws,
            self.chances[0][seat] - self.deal_luck[seat],
            gifts,
            self.chances[-1][seat] - self.chances[0][seat] + loss - gifts - draws,
        )

    def errors(self) -> list[ReviewedMove]:
        return [move for move in self.moves if move.grade.is_error]


def review_game(
    start: "Position",
    moves: Sequence[Move],
    evaluator: Evaluator,
    *,
    par: BySeat | None = None,
    is_dealt: bool = True,
    searched: Mapping["Position", Sequence[Candidate]] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Review a game, finished or not.

    `par` (from `par_chances`) and `searched` (candidates by position) spare work that is done.
    """
    positions = list(itertools.accumulate(moves, type(start).after, initial=start))
    grades: list[Grade] = []
    lucks: list[BySeat | None] = []
    for position, move in zip(positions, moves, strict=False):
        if not is_forced(position):
            candidates = (searched or {}).get(position) or evaluator.candidates(position)
            grade = grade_among(position, move.bare, candidates, evaluator)
        elif grades and grades[-1].move.kind != "end":
            grade = forced_grade(move.bare, grades[-1].value)
        else:
            grade = forced_grade(move.bare, evaluator.quick_chances(position)[position.mover])
        if grades and grades[-1].move.kind != "end":
            grades[-1] = without_overlap(grades[-1], grade)
        grades.append(grade)
        lucks.append(draw_luck(position, move, evaluator))
        if progress:
            progress(len(grades), len(moves))
    movers = (position.mover for position in positions)
    columns = itertools.count(1), movers, moves, _stages(moves), grades, lucks
    reviewed = tuple(map(ReviewedMove, *columns))
    luck = (0.0,) * start.rules.players
    if is_dealt:
        luck = deal_luck(start, evaluator, par or par_chances(start.rules, evaluator))
    return Review(reviewed, _chances(positions, reviewed, evaluator), luck)


def _stages(moves: Sequence[Move]) -> list[str]:
    """Each move's third of the game, by turns. Potions tell nothing: many are brewed at the end."""
    turns = list(itertools.accumulate((move.kind == "end" for move in moves[:-1]), initial=0))
    return [STAGES[len(STAGES) * turn // (turns[-1] + 1)] for turn in turns]


def _chances(
    positions: Sequence["Position"], moves: Sequence[ReviewedMove], evaluator: Evaluator
) -> tuple[BySeat, ...]:
    found = [tuple(evaluator.chances(positions[-1]))]
    for move in reversed(moves):
        after = found[-1]
        if move.luck:
            drawn = evaluator.chances(positions[move.number])
            after = tuple(chance - luck for chance, luck in zip(drawn, move.luck, strict=True))
        before = [
            max(chance - move.grade.loss * _part_of_gift(found[-1], move, seat), 0.0)
            for seat, chance in enumerate(after)
        ]
        before[move.seat] += move.grade.loss
        found.append(tuple(chance / sum(before) for chance in before))
    return tuple(reversed(found))


def _part_of_gift(after: BySeat, move: ReviewedMove, seat: int) -> float:
    """What a move loses goes to the other seats, in proportion to their chances."""
    others = [
        0.0 if other == move.seat else max(chance, 1e-9) for other, chance in enumerate(after)
    ]
    return others[seat] / sum(others)

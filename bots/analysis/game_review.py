"""A whole game's review: a grade for each move, luck for each draw, and an account by seat.

It is reckoned backward. A move is worth what the position after it turned out to be worth, or the
mean over its draw, and a position is worth its best move. So between two draws the chances move
only by what the moves lose. Where that differs from what a position seemed worth just after its
draw, the gap is shown as unexplained, and never as luck.
"""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bots.analysis.grades import (
    Grade,
    Verdict,
    accuracy,
    forced_grade,
    grade_among,
    is_forced,
)
from bots.analysis.interface import Evaluator
from bots.analysis.luck import BySeat, deal_luck, draw_luck, is_fresh, par_chances
from potion_ai.moves import Candidate, Move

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
    par: float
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
    par: BySeat  # the chances before the deal, or at a start that was not dealt

    def player(self, seat: int) -> PlayerReview:
        grades = [move.grade for move in self.moves if move.seat == seat]
        loss = sum(grade.loss for grade in grades)
        draws = sum(move.luck[seat] for move in self.moves if move.luck)
        gifts = sum(
            move.grade.loss * _part_of_gift(self.chances[move.number - 1], move.seat, seat)
            for move in self.moves
        )
        return PlayerReview(
            accuracy(grades),
            loss,
            Counter(grade.verdict for grade in grades),
            self.deal_luck[seat],
            draws,
            self.par[seat],
            gifts,
            self.chances[-1][seat] - self.par[seat] - self.deal_luck[seat] + loss - gifts - draws,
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
    settled: Mapping["Position", Sequence[Candidate]] | None = None,
) -> Review:
    """Review a game, finished or not.

    `par` is from `par_chances`. `settled` has candidates whose values stand as they are.
    """
    positions = list(itertools.accumulate(moves, type(start).after, initial=start))
    stages, chances = _stages(moves), [tuple(evaluator.chances(positions[-1]))]
    reviewed: list[ReviewedMove] = []
    for number in range(len(moves), 0, -1):
        position, move, after = positions[number - 1], moves[number - 1], chances[-1]
        if luck := draw_luck(position, move, evaluator):
            drawn = evaluator.chances(positions[number])
            after = _shares([chance - gain for chance, gain in zip(drawn, luck, strict=True)])
        grade = forced_grade(move.bare, after[position.mover])
        if not is_forced(position):
            given = (settled or {}).get(position)
            candidates, later = (
                (given, None) if given else (evaluator.candidates(position), grade.value)
            )
            grade = grade_among(position, move.bare, candidates, evaluator, later)
        reviewed.append(ReviewedMove(number, position.mover, move, stages[number - 1], grade, luck))
        before = [
            chance - grade.loss * _part_of_gift(after, position.mover, seat)
            for seat, chance in enumerate(after)
        ]
        before[position.mover] += grade.loss
        chances.append(_shares(before))
    par = (par or par_chances(start.rules, evaluator)) if is_dealt and is_fresh(start) else None
    luck = deal_luck(start, evaluator, par) if par else (0.0,) * start.rules.players
    return Review(tuple(reversed(reviewed)), tuple(reversed(chances)), luck, par or chances[-1])


def _stages(moves: Sequence[Move]) -> list[str]:
    """Each move's third of the game, by turns. Potions tell nothing: many are brewed at the end."""
    turns = list(itertools.accumulate((move.kind == "end" for move in moves[:-1]), initial=0))
    return [STAGES[len(STAGES) * turn // (turns[-1] + 1)] for turn in turns]


def _shares(chances: Sequence[float]) -> BySeat:
    """A sampled mean can stray past an end."""
    kept = [max(chance, 0.0) for chance in chances]
    return tuple(chance / sum(kept) for chance in kept)


def _part_of_gift(chances: BySeat, mover: int, seat: int) -> float:
    """What a move loses goes to the other seats, in proportion to their chances."""
    others = [0.0 if other == mover else max(chance, 1e-9) for other, chance in enumerate(chances)]
    return others[seat] / sum(others)

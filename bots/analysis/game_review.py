"""The review of a whole game: a grade for each move, luck for each draw, and totals by seat.

The review is calculated backward from the end. A move has the value of the position after it, or
the mean over its possible draws. A position has the value of its best move. So between two draws
the chances change only by what the moves lose. If the result differs from the position's estimate
just after its draw, the difference counts as unexplained, not as luck.
"""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bots.analysis.analyzer import Analyzer
from bots.analysis.grades import Grade, Verdict, accuracy, forced_grade, grade_among, is_forced
from bots.analysis.luck import BySeat, deal_luck, draw_luck, is_game_start, par_chances
from potion_ai.moves import Candidate, Move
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
    """One seat's totals. Loss and luck are in winning chances, where 1 is a whole game."""

    accuracy: float | None
    loss: float
    verdicts: Counter[Verdict]
    deal_luck: float
    draw_luck: float
    par: float  # its chances before the deal
    gifts: float  # what this seat gained from the losses of the others' moves
    unexplained: float  # the change in its chances that the other fields do not account for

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
            move.grade.loss * _share_of_loss(self.chances[move.number - 1], move.seat, seat)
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


def review_moves(
    start: Position,
    moves: Sequence[Move],
    analyzer: Analyzer,
    *,
    par: BySeat | None = None,
    is_dealt: bool = True,
    settled: Mapping[Position, Sequence[Candidate]] | None = None,
) -> Review:
    """Review the moves of a game, finished or not.

    `par` comes from `par_chances`. For the positions in `settled`, the given candidates replace the
    analyzer's, and their values are not revised.
    """
    positions = list(itertools.accumulate(moves, Position.after, initial=start))
    stages, chances = _stages(moves), [tuple(analyzer.chances(positions[-1]))]
    reviewed: list[ReviewedMove] = []
    for number in range(len(moves), 0, -1):
        position, move, after = positions[number - 1], moves[number - 1], chances[-1]
        if luck := draw_luck(position, move, analyzer):
            drawn = analyzer.chances(positions[number])
            after = _normalized([chance - gain for chance, gain in zip(drawn, luck, strict=True)])
        grade = forced_grade(move.bare, after[position.mover])
        if not is_forced(position):
            if given := (settled or {}).get(position):
                grade = grade_among(position, move.bare, given, analyzer)
            else:
                candidates = analyzer.candidates(position)
                grade = grade_among(position, move.bare, candidates, analyzer, grade.value)
        reviewed.append(ReviewedMove(number, position.mover, move, stages[number - 1], grade, luck))
        before = [
            chance - grade.loss * _share_of_loss(after, position.mover, seat)
            for seat, chance in enumerate(after)
        ]
        before[position.mover] += grade.loss
        chances.append(_normalized(before))
    par = (par or par_chances(start.rules, analyzer)) if is_dealt and is_game_start(start) else None
    luck = deal_luck(start, analyzer, par) if par else (0.0,) * start.rules.players
    return Review(tuple(reversed(reviewed)), tuple(reversed(chances)), luck, par or chances[-1])


def _stages(moves: Sequence[Move]) -> list[str]:
    """Each move's third of the game, counted in turns. Potions would not do: most come last."""
    turns = list(itertools.accumulate((move.kind == "end" for move in moves[:-1]), initial=0))
    return [STAGES[len(STAGES) * turn // (turns[-1] + 1)] for turn in turns]


def _normalized(chances: Sequence[float]) -> BySeat:
    """Make chances non-negative with a sum of 1. A sampled mean can lie outside 0 to 1."""
    kept = [max(chance, 0.0) for chance in chances]
    return tuple(chance / sum(kept) for chance in kept)


def _share_of_loss(chances: BySeat, mover: int, seat: int) -> float:
    """The share of the mover's loss that `seat` gains, in proportion to its chances."""
    others = [0.0 if other == mover else max(chance, 1e-9) for other, chance in enumerate(chances)]
    return others[seat] / sum(others)

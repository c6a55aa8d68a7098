"""The review of a whole game: a grade for each move, luck for each draw, and totals by seat.

Each move is graded on its own. The graph of chances is then calculated backward, from the result or
from the mean over the next draw, so that it falls by just what a move loses. But it stays near the
analyzer's value of each position. What is left over counts as unexplained, never as luck.
"""

import dataclasses
import itertools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from bots.analysis.analyzer import Analyzer, with_share
from bots.analysis.grades import Grade, accuracy, forced_grade, grade_of, is_forced
from bots.analysis.luck import BySeat, deal_luck, draw_luck, is_game_start, par_of
from bots.analysis.reasons.draws import DrawReason, explain_draw
from bots.analysis.verdicts import SOUND_LOSS, Verdict
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.support.progress import Progress, no_progress
from potion_ai.wording import split_turns

STAGES = ("early", "middle", "late")
_LEEWAY = 0.03  # about the error of the analyzer's value of a position


@dataclass(frozen=True, slots=True)
class ReviewedMove:
    number: int  # from 1
    seat: int
    move: Move  # as recorded, with its draw
    stage: str
    grade: Grade
    luck: BySeat | None  # None if nothing was drawn
    effect: BySeat  # what the choice of this move gave each seat; the mover gets -loss
    luck_reason: DrawReason | None = None  # None unless the draw cost some seat a lot

    @property
    def is_kingmaking(self) -> bool:
        """Whether the move cost its mover nothing, and had more than one rival to favour."""
        return len(self.effect) > 2 and self.grade.loss < SOUND_LOSS


@dataclass(frozen=True, slots=True)
class PlayerReview:
    """One seat's totals. Loss and luck are in winning chances, where 1 is a whole game."""

    accuracy: float | None
    loss: float
    verdicts: Counter[Verdict]
    deal_luck: float
    draw_luck: float
    par: float  # its chances before the deal
    gifts: float  # what this seat gained from the others' moves
    kingmaking: float  # the part of `gifts` from moves that cost their movers nothing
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
        others = [move for move in self.moves if move.seat != seat]
        gifts = sum(move.effect[seat] for move in others)
        return PlayerReview(
            accuracy(grades),
            loss,
            Counter(grade.verdict for grade in grades),
            self.deal_luck[seat],
            draws,
            self.par[seat],
            gifts,
            sum(move.effect[seat] for move in others if move.is_kingmaking),
            self.chances[-1][seat] - self.par[seat] - self.deal_luck[seat] + loss - gifts - draws,
        )

    def errors(self) -> list[ReviewedMove]:
        return [move for move in self.moves if move.grade.is_error]


def review_moves(
    start: Position,
    moves: Sequence[Move],
    analyzer: Analyzer,
    *,
    is_dealt: bool = True,
    threads: int = 1,
    progress: Progress = no_progress,
    on_part: Callable[[Review], object] | None = None,
) -> Review:
    """Review the moves of a game, finished or not. The number of threads changes no figure.

    `on_part` gets the review up to each draw as soon as it is known. If it or `progress` raises an
    exception, the analyzer is stopped.
    """
    positions = list(itertools.accumulate(moves, Position.after, initial=start))
    stages, reviewed = _stages(moves), list[ReviewedMove]()
    estimates: dict[int, BySeat] = {}  # the analyzer's chances before each unforced move

    def review_move(index: int) -> ReviewedMove:
        position, move = positions[index], moves[index]
        grade, effect = forced_grade(move.bare, 0.0), (0.0,) * start.rules.players
        if not is_forced(position):
            compared = analyzer.compare(position, move.bare)
            grade, effect = grade_of(position, compared, analyzer), compared.effect
            estimates[index] = compared.chances
        luck = draw_luck(position, move, analyzer)
        why = (
            explain_draw(split_turns(start, moves[: index + 1])[-1], luck, analyzer)
            if luck
            else None
        )
        return ReviewedMove(
            index + 1, position.mover, move, stages[index], grade, luck, effect, why
        )

    def so_far() -> Review:
        graded, chances = _with_chances(reviewed, positions, estimates, analyzer)
        if is_dealt and is_game_start(start):
            par = par_of(start.rules)
            return Review(graded, chances, deal_luck(start, analyzer, par), par)
        return Review(graded, chances, (0.0,) * start.rules.players, chances[0])

    pool = ThreadPoolExecutor(threads, "reviewing")  # compiled searches release the GIL
    try:
        progress(0, len(moves))
        for move in pool.map(review_move, range(len(moves))):
            reviewed.append(move)
            if on_part and move.luck:
                on_part(so_far())
            progress(len(reviewed), len(moves))
    except BaseException:
        analyzer.stop()
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return so_far()


def _with_chances(
    moves: Sequence[ReviewedMove],
    positions: Sequence[Position],
    estimates: Mapping[int, BySeat],
    analyzer: Analyzer,
) -> tuple[tuple[ReviewedMove, ...], tuple[BySeat, ...]]:
    """Calculate the graph, and give each grade the value that the graph has there."""
    chances, valued = [tuple(analyzer.chances(positions[len(moves)]))], []
    for move in reversed(moves):
        after = chances[-1]
        if move.luck:
            drawn = analyzer.chances(positions[move.number])
            after = _minus(drawn, move.luck, move.seat)
        before = _minus(after, move.effect, move.seat)
        chances.append(_near(before, estimates.get(move.number - 1, before)))
        value = max(chances[-1][move.seat] - move.grade.loss, 0.0)
        grade = dataclasses.replace(move.grade, value=value)
        valued.append(dataclasses.replace(move, grade=grade))
    return tuple(reversed(valued)), tuple(reversed(chances))


def _near(chances: BySeat, estimate: BySeat) -> BySeat:
    """Move the chances toward the estimate, until no seat's differ by more than `_LEEWAY`."""
    pairs = list(zip(chances, estimate, strict=True))
    share = _LEEWAY / max(_LEEWAY, *(abs(own - other) for own, other in pairs))
    return chances if share == 1 else tuple(other + share * (own - other) for own, other in pairs)


def _minus(chances: Sequence[float], change: Sequence[float], mover: int) -> BySeat:
    """Undo a change. A sampled figure can lead outside 0 to 1, and is then cut short."""
    found = [chance - part for chance, part in zip(chances, change, strict=True)]
    return with_share(found, mover, found[mover])


def _stages(moves: Sequence[Move]) -> list[str]:
    """Each move's third of the game, counted in turns. Potions would not do: most come last."""
    turns = list(itertools.accumulate((move.kind == "end" for move in moves[:-1]), initial=0))
    return [STAGES[len(STAGES) * turn // (turns[-1] + 1)] for turn in turns]

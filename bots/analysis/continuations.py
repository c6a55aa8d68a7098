"""How a game may continue after a move: the next rounds, played with several draws."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from potion_ai.moves import Candidate, Move
from potion_ai.position import Position
from potion_ai.wording import Turn

TRIALS = 12


@dataclass(frozen=True)
class TurnSummary:
    """What one player did in one turn."""

    seat: int
    collected: str  # the marbles taken and exploded
    brewed: tuple[int, ...]
    whites_spent: int
    refill: int  # marbles drawn at its end
    opens_final_round: bool
    after: Position
    turn: Turn

    @property
    def marbles(self) -> int:
        return len(self.collected)

    @property
    def explosions(self) -> int:
        return max(self.marbles - 1, 0) // 2

    @property
    def has_draw(self) -> bool:
        return self.turn.moves[-1] != self.turn.moves[-1].bare


@dataclass(frozen=True)
class Continuation:
    """One way in which the game continues."""

    turns: tuple[TurnSummary, ...]  # starting with the mover's turn

    @property
    def own(self) -> TurnSummary:
        return self.turns[0]

    @property
    def reply(self) -> TurnSummary | None:
        return self.turns[1] if len(self.turns) > 1 else None

    @property
    def end(self) -> Position:
        return self.turns[-1].after

    @property
    def finisher(self) -> int | None:
        """The seat that ended the game by brewing its last potion, if any did."""
        is_cut_short = self.end.is_over and self.final_round_by is None
        return self.turns[-1].seat if is_cut_short else None

    @property
    def is_sampled(self) -> bool:
        """True if a draw came before the last turn, so that other trials may differ."""
        return any(turn.has_draw for turn in self.turns[:-1])

    @property
    def final_round_by(self) -> int | None:
        return next((turn.seat for turn in self.turns if turn.opens_final_round), None)

    def is_lost_by(self, seat: int) -> bool:
        return self.end.is_over and seat not in self.end.winners()

    def turns_of(self, seat: int) -> list[TurnSummary]:
        return [turn for turn in self.turns if turn.seat == seat]

    def collected_by(self, seat: int) -> str:
        return "".join(turn.collected for turn in self.turns_of(seat))

    def refills_by(self, seat: int) -> int:
        """The marbles drawn after a seat's turns, for the next player's turn in this trial."""
        return sum(turn.refill for turn in self.turns[:-1] if turn.seat == seat)

    def brewer_of(self, card: int) -> int | None:
        return next((turn.seat for turn in self.turns if card in turn.brewed), None)


def continuations_of(
    position: Position, candidate: Candidate, reply: Callable[[Position], Move], turns: int
) -> Iterator[Continuation]:
    """Play the candidate's line up to the first draw, and then the moves that `reply` chooses.

    Each of the `TRIALS` continuations has other draws, and lasts `turns` turns or to the end.
    """
    for number in range(TRIALS):
        rng, planned = random.Random(number), list(candidate.line or (candidate.move,))
        current, played = position, list[TurnSummary]()
        while not current.is_over and (len(played) < turns or current.phase == "final"):
            start, moves = current, list[Move]()
            while not current.is_over and not (moves and moves[-1].kind == "end"):
                moves.append(current.with_draw(planned.pop(0) if planned else reply(current), rng))
                current = current.after(moves[-1])
            played.append(_summarize(Turn(start, moves)))
        yield Continuation(tuple(played))


def _summarize(turn: Turn) -> TurnSummary:
    current, collected, whites = turn.before, "", 0
    for move in turn.moves:
        if move.spots:
            spots = itertools.chain(move.spots, *current.explosions(move))
            collected = "".join(current.tracks[track][place] for track, place in spots)
        whites += len(current.missing(move.card)) if move.card else 0
        current = current.after(move)
    return TurnSummary(
        turn.before.mover,
        collected,
        tuple(move.card for move in turn.moves if move.card),
        whites,
        len(turn.moves[-1].drawn_marbles),
        current.phase == "final" and turn.before.phase != "final",
        current,
        turn,
    )

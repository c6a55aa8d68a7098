"""How a game may continue after a move: the next two rounds, played with several draws."""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass

from potion_ai.moves import Candidate, Move
from potion_ai.position import Position
from potion_ai.rules.cards import LETTERS
from potion_ai.wording import Turn, split_turns

_DRAWS_TRIED = 10
_ROUNDS = 2
_NEAREST_CARDS = 6  # how many cards `marbles_to_end` considers


@dataclass(frozen=True)
class TurnSummary:
    """What one player did in one turn."""

    seat: int
    marbles: int  # taken and exploded
    explosions: int
    brewed: tuple[int, ...]
    whites_spent: int
    refill: int  # marbles drawn at its end
    opens_final_round: bool
    after: Position
    turn: Turn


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
    def final_round_by(self) -> int | None:
        return next((turn.seat for turn in self.turns if turn.opens_final_round), None)

    def brewer_of(self, card: int) -> int | None:
        return next((turn.seat for turn in self.turns if card in turn.brewed), None)


def continuations_of(
    position: Position, candidate: Candidate, reply: Callable[[Position], Move]
) -> list[Continuation]:
    """Play the candidate's line up to the first draw, and then the moves that `reply` chooses."""
    continuations, turns = [], _ROUNDS * position.rules.players + 1
    for number in range(_DRAWS_TRIED):
        rng, planned = random.Random(number), list(candidate.line or (candidate.move,))
        current, moves, ended = position, list[Move](), 0
        while not current.is_over and (ended < turns or current.phase == "final"):
            moves.append(current.with_draw(planned.pop(0) if planned else reply(current), rng))
            current, ended = current.after(moves[-1]), ended + (moves[-1].kind == "end")
        continuations.append(Continuation(tuple(map(_summarize, split_turns(position, moves)))))
        if all(move == move.bare for move in moves):
            break  # nothing was drawn, so this is the only continuation
    return continuations


def marbles_to_end(position: Position, seat: int) -> int:
    """The fewest marbles that a seat still needs to brew all its remaining potions."""
    own, rules = position.seats[seat], position.rules
    cards = sorted(
        (*own.hand, *position.market), key=lambda card: len(position.missing(card, seat))
    )
    left = min(rules.potions_to_end - len(own.brewed), len(cards), _NEAREST_CARDS)

    def lacking(plan: tuple[int, ...]) -> int:
        needs = map(sum, zip(*(rules.card(card).needs for card in plan), strict=True))
        return sum(
            max(need - own.cauldron.count(c), 0) for c, need in zip(LETTERS, needs, strict=False)
        )

    return max(
        min(map(lacking, itertools.combinations(cards[:_NEAREST_CARDS], left))) - own.whites, 0
    )


def _summarize(turn: Turn) -> TurnSummary:
    current, seat = turn.before, turn.before.mover
    marbles = explosions = whites = 0
    for move in turn.moves:
        explosions += len(current.explosions(move))
        marbles += len(move.spots)
        whites += len(current.missing(move.card)) if move.card else 0
        current = current.after(move)
    return TurnSummary(
        seat,
        marbles + 2 * explosions,
        explosions,
        tuple(move.card for move in turn.moves if move.card),
        whites,
        len(turn.moves[-1].drawn_marbles),
        current.phase == "final" and turn.before.phase != "final",
        current,
        turn,
    )

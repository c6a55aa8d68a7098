"""What follows a move: the next two rounds, played out under several draws."""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from potion_ai.moves import Candidate, Move
from potion_ai.rules.cards import LETTERS
from potion_ai.wording.descriptions import Turn, split_turns

if TYPE_CHECKING:
    from potion_ai.position import Position

_DRAWS_TRIED = 10
_ROUNDS = 2
_NEAREST = 6  # cards


@dataclass(frozen=True)
class Deeds:
    """What one player did in one turn."""

    seat: int
    marbles: int  # taken and exploded
    explosions: int
    brewed: tuple[int, ...]
    whites_spent: int
    refill: int  # marbles drawn at its end
    opens_final_round: bool
    after: "Position"
    turn: Turn


@dataclass(frozen=True)
class Sequel:
    turns: tuple[Deeds, ...]  # the mover's own first

    @property
    def own(self) -> Deeds:
        return self.turns[0]

    @property
    def reply(self) -> Deeds | None:
        return self.turns[1] if len(self.turns) > 1 else None

    @property
    def end(self) -> "Position":
        return self.turns[-1].after

    @property
    def finisher(self) -> int | None:
        """The seat whose last potion ended the game, before any final round."""
        is_cut_short = self.end.is_over and self.final_round_by is None
        return self.turns[-1].seat if is_cut_short else None

    @property
    def final_round_by(self) -> int | None:
        return next((turn.seat for turn in self.turns if turn.opens_final_round), None)

    def brewer_of(self, card: int) -> int | None:
        return next((turn.seat for turn in self.turns if card in turn.brewed), None)


def sequels_of(
    position: "Position", candidate: Candidate, reply: Callable[["Position"], Move]
) -> list[Sequel]:
    """Play follows the search's line up to the first draw, and then `reply`."""
    sequels, turns = [], _ROUNDS * position.rules.players + 1
    for number in range(_DRAWS_TRIED):
        dice, planned = random.Random(number), list(candidate.line or (candidate.move,))
        at, moves, ended = position, list[Move](), 0
        while not at.is_over and (ended < turns or at.phase == "final"):
            moves.append(at.with_draw(planned.pop(0) if planned else reply(at), dice))
            at, ended = at.after(moves[-1]), ended + (moves[-1].kind == "end")
        sequels.append(Sequel(tuple(map(_deeds, split_turns(position, moves)))))
        if all(move == move.bare for move in moves):
            break  # nothing was drawn, so there is no other sequel
    return sequels


def marbles_to_end(position: "Position", seat: int) -> int:
    """The fewest that a seat lacks for all its remaining potions, of the cards that are nearest."""
    own, rules = position.seats[seat], position.rules
    cards = sorted(
        (*own.hand, *position.market), key=lambda card: len(position.missing(card, seat))
    )
    left = min(rules.potions_to_end - len(own.brewed), len(cards), _NEAREST)

    def lacking(plan: tuple[int, ...]) -> int:
        needs = map(sum, zip(*(rules.card(card).needs for card in plan), strict=True))
        return sum(
            max(need - own.cauldron.count(c), 0) for c, need in zip(LETTERS, needs, strict=False)
        )

    return max(min(map(lacking, itertools.combinations(cards[:_NEAREST], left))) - own.whites, 0)


def _deeds(turn: Turn) -> Deeds:
    at, seat = turn.before, turn.before.mover
    marbles = explosions = whites = 0
    for move in turn.moves:
        explosions += len(at.explosions(move))
        marbles += len(move.spots)
        whites += len(at.missing(move.card)) if move.card else 0
        at = at.after(move)
    return Deeds(
        seat,
        marbles + 2 * explosions,
        explosions,
        tuple(move.card for move in turn.moves if move.card),
        whites,
        len(turn.moves[-1].drawn_marbles),
        at.phase == "final" and turn.before.phase != "final",
        at,
        turn,
    )

"""Where a move leads: the rest of the mover's turn, and what the next player can then do."""

import itertools
import random
from dataclasses import dataclass
from typing import TYPE_CHECKING

from potion_ai.players import Candidate

if TYPE_CHECKING:
    from potion_ai.position import Position

# A reply counts only if it is there after each of this many draws, so that no reason rests on luck.
_DRAWS_TRIED = 6
_POSITIONS_TRIED = 2000


@dataclass(frozen=True, slots=True)
class Replies:
    """What the next player can do in their turn."""

    cards: frozenset[int] = frozenset()  # any one of these can be brewed
    can_win: bool = False
    winning_cards: tuple[int, ...] = ()  # brewed in this order; none if they depend on the draw
    explosions: int = 0


@dataclass(frozen=True, slots=True)
class Outlook:
    """A turn played out as the search expects it, up to its `end`."""

    reached: "Position"
    brewed: tuple[int, ...]
    explosions: int
    replies: Replies


def look_ahead(position: "Position", candidate: Candidate) -> Outlook:
    explosions = len(position.explosions(candidate.move))
    brewed = []
    for move in candidate.line or (candidate.move,):
        if move.kind == "end" or position.is_over:
            break
        if move.card is not None:
            brewed.append(move.card)
        position = position.after(move)
    return Outlook(position, tuple(brewed), explosions, _sure_replies(position))


def _sure_replies(position: "Position") -> Replies:
    if position.is_over:
        return Replies()
    rng = random.Random(0)
    tries = _DRAWS_TRIED if any(position.draws_due()) else 1
    seen = [_replies(position.after(position.with_draw("end", rng))) for _ in range(tries)]
    hidden = frozenset(position.deck)
    return Replies(
        frozenset.intersection(*(replies.cards for replies in seen)) - hidden,
        all(replies.can_win for replies in seen),
        seen[0].winning_cards if len({replies.winning_cards for replies in seen}) == 1 else (),
        min(replies.explosions for replies in seen),
    )


def _replies(position: "Position") -> Replies:
    seat = position.mover
    takes = [move for move in position.legal_moves() if move.kind == "take"]
    taken = list(dict.fromkeys(map(position.after, takes))) or [position]
    winning_cards = _shortest_win(taken, seat)
    return Replies(
        frozenset(move.card for start in taken for move in start.legal_moves() if move.card),
        bool(winning_cards),
        winning_cards,
        max(start.seats[seat].markers for start in taken) - position.seats[seat].markers,
    )


def _shortest_win(starts: list["Position"], seat: int) -> tuple[int, ...]:
    """The fewest brews that win from any of these positions; none if none are found."""
    brews: dict[Position, tuple[int, ...]] = dict.fromkeys(starts, ())
    queue = list(starts)
    for position in itertools.islice(queue, _POSITIONS_TRIED):
        if position.winners() == [seat]:
            return brews[position]
        for move in position.legal_moves():
            if move.card and (reached := position.after(move)) not in brews:
                brews[reached] = (*brews[position], move.card)
                queue.append(reached)
    return ()

"""Where a move leads: the rest of the mover's turn, and what the next player can then do."""

import random
from dataclasses import dataclass
from typing import TYPE_CHECKING

from potion_ai.players import Candidate

if TYPE_CHECKING:
    from potion_ai.position import Position

# A reply counts only if it is there after each of this many draws, so that no reason rests on luck.
_DRAWS_TRIED = 6


@dataclass(frozen=True, slots=True)
class Threats:
    """What the next player can do in their turn."""

    cards: frozenset[int] = frozenset()  # any one of these can be brewed
    can_win: bool = False
    winning_cards: tuple[int, ...] = ()  # brewed in this order; none if they depend on the draw
    explosions: int = 0


@dataclass(frozen=True, slots=True)
class Consequences:
    """A turn played out as the search expects it, up to its `end`."""

    reached: "Position"
    brewed: tuple[int, ...]
    explosions: int
    threats: Threats


def look_ahead(position: "Position", candidate: Candidate) -> Consequences:
    explosions = len(position.explosions(candidate.move))
    brewed = []
    for move in candidate.line or (candidate.move,):
        if move.kind == "end" or position.is_over:
            break
        if move.card is not None:
            brewed.append(move.card)
        position = position.after(move)
    return Consequences(position, tuple(brewed), explosions, _sure_threats(position))


def _sure_threats(position: "Position") -> Threats:
    if position.is_over:
        return Threats()
    rng = random.Random(0)
    tries = _DRAWS_TRIED if any(position.draws_due()) else 1
    seen = [_threats(position.after(position.with_draw("end", rng))) for _ in range(tries)]
    hidden = frozenset(position.deck)
    return Threats(
        frozenset.intersection(*(threats.cards for threats in seen)) - hidden,
        all(threats.can_win for threats in seen),
        seen[0].winning_cards if len({threats.winning_cards for threats in seen}) == 1 else (),
        min(threats.explosions for threats in seen),
    )


def _threats(position: "Position") -> Threats:
    from potion_ai.engine.threats import DIGIT, NO_WIN, threats_in

    if position.is_over:
        return Threats()
    explosions, cards, win = threats_in(position._state, position.rules._packed)
    winning_cards: tuple[int, ...] = ()
    while 0 < win < NO_WIN:
        win, card = divmod(win, DIGIT)
        winning_cards = (card, *winning_cards)
    numbers = range(1, len(position.rules.deck) + 1)
    brewable = frozenset(card for card in numbers if cards >> card - 1 & 1)
    return Threats(brewable, bool(winning_cards), winning_cards, explosions)

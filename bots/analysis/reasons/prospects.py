"""What a seat could do from a position, whatever it then chooses to do."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bots.analysis.continuations import Continuation
from potion_ai.position import Position
from potion_ai.rules.cards import LETTERS

_NEAREST_CARDS = 6  # how many cards a plan chooses from


class Plan(NamedTuple):
    """Cards for all of a seat's remaining potions."""

    lacking: int  # marbles, after using whites
    points: int  # with a point for each star
    cards: tuple[int, ...]

    @property
    def worth(self) -> int:
        """A marble that is still to be collected counts as one point less."""
        return self.points - self.lacking


def plans(position: Position, seat: int) -> Iterator[Plan]:
    own, rules = position.seats[seat], position.rules
    numbers = sorted((*own.hand, *position.market), key=lambda n: len(position.missing(n, seat)))
    nearest = {number: rules.card(number) for number in numbers[:_NEAREST_CARDS]}
    held = [own.cauldron.count(colour) for colour in LETTERS]
    left = min(rules.potions_to_end - len(own.brewed), len(nearest))
    for plan in itertools.combinations(nearest, left):
        cards = [nearest[number] for number in plan]
        needs = map(sum, zip(*(card.needs for card in cards), strict=True))
        missing = sum(max(need - count, 0) for need, count in zip(needs, held, strict=False))
        yield Plan(max(missing - own.whites, 0), sum(c.points + c.stars for c in cards), plan)


@functools.lru_cache(maxsize=512)
def marbles_to_end(position: Position, seat: int) -> int:
    """The fewest marbles that a seat still needs to brew all its remaining potions."""
    return min(plans(position, seat)).lacking


def best_plan(position: Position, seat: int) -> Plan:
    return max(plans(position, seat), key=lambda plan: plan.worth)


def wanted_colours(trials: Sequence[Continuation], seat: int) -> list[str]:
    """The colours that a seat lacks at first for the cards it brews or nears, in most trials."""
    start = trials[0].own.turn.before
    own, times = start.seats[seat], Counter[str]()
    for end in (trial.end for trial in trials):
        numbers = {*min(plans(end, seat)).cards, *end.seats[seat].brewed} - {*own.brewed}
        needs = map(sum, zip(*(start.rules.card(n).needs for n in numbers), strict=True))
        times.update(
            c for c, need in zip(LETTERS, needs, strict=False) if need > own.cauldron.count(c)
        )
    return [letter for letter in LETTERS if 2 * times[letter] >= len(trials)]


def lacking(position: Position, card: int, seat: int) -> int:
    """How many more marbles a seat needs for a card, after using its whites."""
    return max(len(position.missing(card, seat)) - position.seats[seat].whites, 0)


def can_brew(position: Position, card: int) -> bool:
    """True if the mover can brew a card in this turn, also with the stars of other cards."""
    if position.phase == "take":
        return any(can_brew(after, card) for after in _after_takes(position))
    brews = {move.card: move for move in position.legal_moves() if move.card}
    return card in brews or any(
        position.rules.card(other).stars and can_brew(position.after(move), card)
        for other, move in brews.items()
    )


def most_explosions(position: Position) -> int:
    """The most explosions that a take of the mover sets off."""
    if position.phase != "take":
        return 0
    left = min(sum(map(len, after.tracks)) for after in _after_takes(position))
    return (sum(map(len, position.tracks)) - left - 1) // 2


def _after_takes(position: Position) -> set[Position]:
    return set(map(position.after, position.legal_moves()))

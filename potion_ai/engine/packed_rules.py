"""House rules and the deck, in the form that kernels read."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from potion_ai.engine.compiler.structs import Struct, field
from potion_ai.engine.constants import MAX_CARDS, MAX_NEED
from potion_ai.engine.marbles import COLOURS, LANE, ONE_OF_EACH, Marbles
from potion_ai.engine.state import MAX_SEATS, Cards

MAX_PER_COLOUR = 40


class PackedRules(Struct):
    players: int = field("i8")
    tracks: int = field("i8")
    depth: int = field("i8")
    hand_size: int = field("i8")
    market_size: int = field("i8")
    potions_to_end: int = field("i8")
    hand_penalty: int = field("i8")
    marker_points: int = field("i8")
    calm: int = field("i8")
    collision: int = field("i8")
    starting_whites: list[int] = field("i8", MAX_SEATS)
    starting_points: list[int] = field("i8", MAX_SEATS)
    full_bag: Marbles = field("i8")
    full_deck: Cards = field("i8")
    needs: list[Marbles] = field("i8", MAX_CARDS)
    points: list[int] = field("i8", MAX_CARDS)
    stars: list[int] = field("i8", MAX_CARDS)
    # needing_at_most[colour, n]: the cards that need at most n marbles of that colour
    needing_at_most: NDArray[np.int64] = field("i8", COLOURS, MAX_PER_COLOUR + MAX_NEED + 1)


def heap(counts: Iterable[int]) -> Marbles:
    """Pack a count for each colour into one word."""
    return sum(count << LANE * colour for colour, count in enumerate(counts))


def card_set(numbers: Iterable[int]) -> Cards:
    """Pack card numbers into a bit set, as a signed 64-bit word."""
    word = sum(1 << number - 1 for number in numbers)
    return word - (1 << 64) if word >> 63 else word


def pack_rules(
    cards: Sequence[tuple[Sequence[int], int, int]],
    marbles_per_colour: int,
    starting_whites: Sequence[int] = (),
    starting_points: Sequence[int] = (),
    **numbers: int,
) -> PackedRules:
    """Build the record. Each card is (needs, points, stars), and `numbers` sets fields by name."""
    rules = PackedRules.new(
        **numbers,
        full_bag=marbles_per_colour * ONE_OF_EACH,
        full_deck=card_set(range(1, len(cards) + 1)),
    )
    rules["starting_whites"][: len(starting_whites)] = starting_whites
    rules["starting_points"][: len(starting_points)] = starting_points
    for index, (needs, points, stars) in enumerate(cards):
        rules["needs"][index] = heap(needs)
        rules["points"][index] = points
        rules["stars"][index] = stars
        for colour, need in enumerate(needs):
            rules["needing_at_most"][colour, need:] |= card_set([index + 1])
    return rules

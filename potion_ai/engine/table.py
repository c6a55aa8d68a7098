"""House rules and the deck, in the form that kernels read."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from potion_ai.cards import MAX_CARDS, MAX_NEED
from potion_ai.engine.compiler.structs import Struct, field
from potion_ai.engine.marbles import COLOURS, LANE, ONE_OF_EACH, Marbles
from potion_ai.engine.state import Cards

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from potion_ai.rules import Rules

MAX_PER_COLOUR = 40


class Table(Struct):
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
    full_bag: Marbles = field("i8")
    full_deck: Cards = field("i8")
    needs: list[Marbles] = field("i8", MAX_CARDS)
    points: list[int] = field("i8", MAX_CARDS)
    stars: list[int] = field("i8", MAX_CARDS)
    # content[colour, n]: the cards that need at most n marbles of that colour
    content: "NDArray[np.int64]" = field("i8", COLOURS, MAX_PER_COLOUR + MAX_NEED + 1)


def heap(counts: Iterable[int]) -> Marbles:
    """Pack counts by colour."""
    return sum(count << LANE * colour for colour, count in enumerate(counts))


def card_set(numbers: Iterable[int]) -> Cards:
    """Pack card numbers, as a signed word."""
    word = sum(1 << number - 1 for number in numbers)
    return word - (1 << 64) if word >> 63 else word


def make_table(rules: "Rules") -> Table:
    same = "players tracks depth hand_size market_size potions_to_end hand_penalty marker_points"
    table = Table.new(
        **{key: getattr(rules, key) for key in same.split()},
        calm=rules.opening == "calm",
        collision=rules.explosions == "collision",
        full_bag=rules.marbles_per_colour * ONE_OF_EACH,
        full_deck=card_set(range(1, len(rules.deck) + 1)),
    )
    for index, card in enumerate(rules.deck):
        table["needs"][index] = heap(card.needs)
        table["points"][index] = card.points
        table["stars"][index] = card.stars
        for colour, need in enumerate(card.needs):
            table["content"][colour, need:] |= card_set([index + 1])
    return table

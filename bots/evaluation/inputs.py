"""The layout of the network's inputs: sparse (row, amount) pairs, and a dense list per colour.

No row refers to a particular card, colour or track. Tracks add to shared rows, colours pass through
shared weights, and seats come in the order of play. So symmetric positions are valued alike.

A change here needs a new format of the weights file. Add a new input at the end of its group, so
that older weights only need zeros for it.
"""

import itertools
from typing import Any

from bots.evaluation.outlook import HORIZON, SOON, VIEWS
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, field, local
from potion_ai.engine.marbles import COLOURS, Marbles
from potion_ai.engine.state import MAX_SEATS

NEAR = 6  # plans that lack fewer pairs than this get their own rows
MOST_CARDS = 10  # the most cards that are encoded for the market, or for one seat
_MOST_ACTIVE = 280


def _starts(*sizes: int) -> list[int]:
    return list(itertools.accumulate(sizes, initial=0))


# The first row of each group: first the groups of the whole table, then those of one seat.
RULES, BAG, LAST_MARBLES, REFILLS, DECK, TRACK, CONTEST, SEATS = _starts(7, 12, 16, 4, 4, 18, 25)
(
    AMOUNTS,
    POTIONS,
    TO_END,
    PROSPECTS,
    GOING_ON,
    MARGIN,
    VERDICT,
    REACH,
    SHORT,
    OWN_WIN,
    NEW_CARD,
    OFFER,
    SEAT_ROWS,
) = _starts(10, 5, HORIZON + 1, VIEWS, NEAR, NEAR + 2, 2 * NEAR, 12, 10, SOON, 2, 10 * 9)
# The inputs of one colour: first those of the whole table, then those of one seat.
ON_BOARD = 16
DEMAND, HELD, BY_TAKE, BY_PAIR, FOR_SEAT = _starts(VIEWS + 1, 1, 5, 3 * SOON - 1)
# For each layer, the number of its inputs for the whole table, and for each seat.
GROUPS = {
    "weights0": (ON_BOARD, FOR_SEAT),
    "weights1": (SEATS, SEAT_ROWS),
    "context": (SEATS, SEAT_ROWS),
}
COLOUR_INPUTS = ON_BOARD + MAX_SEATS * FOR_SEAT
INPUTS = SEATS + MAX_SEATS * SEAT_ROWS


class Features(Struct):
    size: int = field("i8")
    rows: list[int] = field("i4", _MOST_ACTIVE)
    amounts: list[float] = field("f4", _MOST_ACTIVE)
    colours: Any = field("f4", COLOURS, COLOUR_INPUTS)  # none is negative
    gains: list[Marbles] = field("i8", COLOURS)  # the most that a take of a colour could bring


local_features = local(Features)


def inputs_used(players: int) -> tuple[int, int]:
    """The number of rows, and of inputs per colour, that this many players use."""
    return SEATS + players * SEAT_ROWS, ON_BOARD + players * FOR_SEAT


@kernel
def colour_inputs(players: int) -> int:
    return ON_BOARD + players * FOR_SEAT


@kernel
def add_input(features: Features, at: int, row: int, amount: float) -> int:
    """Write an input at index `at`, and return the next index. A zero gets overwritten."""
    features.rows[at] = row
    features.amounts[at] = amount
    return at + (amount != 0)

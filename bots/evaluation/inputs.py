"""The layout of the network's inputs: rows that are mostly zero, and a list per colour.

No row refers to a particular card, colour or track. Tracks add to shared rows, colours pass through
shared weights, and seats come in the order of play. So symmetric positions are valued alike.

A change here needs a new format of the weights file. Add a new input at the end of its group, so
that older weights only need zeros for it.
"""

import itertools
from typing import Any

from bots.evaluation.lanes import Lanes
from bots.evaluation.outlook import HORIZON, SOON, UNIT, VIEWS
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, field
from potion_ai.engine.marbles import COLOURS
from potion_ai.engine.state import MAX_SEATS

NEAR = 6  # plans that lack fewer pairs than this get their own rows
MOST_AMOUNT = 32 * UNIT  # no sparse input is further from zero
BLOCK = 32  # the network reads this many inputs at a time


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
ROOM, COLOUR_ROOM = INPUTS + -INPUTS % BLOCK, COLOUR_INPUTS + -COLOUR_INPUTS % BLOCK


class Features(Struct):
    """The inputs as integers, in which `UNIT` stands for 1.

    The record is reused from position to position. Clear it when the rules change.
    """

    # The network reads these three as one array of sparse inputs,
    table: list[int] = field("i2", SEATS)
    seats: Any = field("i2", MAX_SEATS, SEAT_ROWS)
    padding: list[int] = field("i2", ROOM - INPUTS)
    # and these three as one array for the colours. They may use all 12 bits of a lane.
    board: list[Lanes] = field("i8", ON_BOARD)
    seat_colours: Any = field("i8", MAX_SEATS, FOR_SEAT)
    colour_padding: list[Lanes] = field("i8", COLOUR_ROOM - COLOUR_INPUTS)
    # For each colour, the most of it that a take could bring, in the lane of the colour taken.
    gains: list[Lanes] = field("i8", COLOURS)
    outlook_keys: list[int] = field("i8", MAX_SEATS)  # of the outlooks that are encoded here


def inputs_used(players: int) -> tuple[int, int]:
    """The number of rows, and of inputs per colour, that this many players use."""
    return SEATS + players * SEAT_ROWS, ON_BOARD + players * FOR_SEAT


@kernel
def colour_inputs(players: int) -> int:
    return ON_BOARD + players * FOR_SEAT


@kernel
def sparse_inputs(players: int) -> int:
    return SEATS + players * SEAT_ROWS

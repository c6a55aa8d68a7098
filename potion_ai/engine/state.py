"""The state of a game: everything that the players see, in one fixed-size record."""

from potion_ai.engine.compiler.structs import Struct, field, viewer
from potion_ai.engine.marbles import Marbles, Track

Cards = int  # bit n is the card numbered n + 1

MAX_SEATS = 4
MAX_TRACKS = 8
MAX_DEPTH = 9

# Phases. In the final round the phase is OVER plus the number of last turns that remain.
TAKE, BREW, OVER = 0, 1, 2


class State(Struct):
    """The order of the bag and the deck is not here, so no search can see it.

    The entries of unused tracks and seats stay zero.
    """

    tracks: list[Track] = field("i8", MAX_TRACKS)
    cauldrons: list[Marbles] = field("i8", MAX_SEATS)
    hands: list[Cards] = field("i8", MAX_SEATS)
    brewed: list[Cards] = field("i8", MAX_SEATS)
    market: Cards = field("i8")
    deck: Cards = field("i8")
    bag: Marbles = field("i8")
    showing: Marbles = field("i8")  # all the marbles on the tracks
    whites: list[int] = field("i2", MAX_SEATS)
    markers: list[int] = field("i2", MAX_SEATS)
    mover: int = field("u4")  # unsigned, so that indexing by it needs no test for a negative
    phase: int = field("i4")


as_state = viewer(State)

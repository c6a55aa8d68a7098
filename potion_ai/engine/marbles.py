"""Heaps and tracks of marbles, each packed in one word of five 12-bit lanes.

    bit   59 … 48   47 … 36   35 … 24   23 … 12   11 … 0
          purple    yellow    green     blue      red

In a heap (`Marbles`) a lane counts that colour. In a `Track` a lane has one bit for each place,
bottom lowest, set where that colour lies. So a track's bottom marble, masked out, is a heap of one.
"""

from potion_ai.engine.bits import lowest, wrapping_times
from potion_ai.engine.compiler.jit import kernel

Marbles = int
Track = int
Cumulative = int  # each lane counts the marbles of its own colour and of all lower lanes
Places = int  # one lane: a bit for each place

COLOURS = 5
LANE = 12
LANE_MASK = (1 << LANE) - 1
ONE_OF_EACH = sum(1 << LANE * colour for colour in range(COLOURS))
_GUARDS = ONE_OF_EACH << LANE - 1  # the top bit of each lane stops a borrow from crossing it


@kernel
def one(colour: int) -> Marbles:
    return 1 << LANE * colour


@kernel
def lane(word: int, colour: int) -> int:
    """How many marbles of a colour a heap has, or at which places a track has them."""
    return word >> LANE * colour & LANE_MASK


@kernel
def total(marbles: Marbles) -> int:
    return wrapping_times(marbles, ONE_OF_EACH) >> LANE * (COLOURS - 1) & LANE_MASK


@kernel
def lacking(needs: Marbles, held: Marbles) -> Marbles:
    """What is left of `needs` once `held` has paid all that it can."""
    difference = (needs | _GUARDS) - held
    short = difference & _GUARDS
    return difference & (short - (short >> LANE - 1))


@kernel
def cumulative(marbles: Marbles) -> Cumulative:
    """Turn a heap into running totals by colour, from which `pick` draws."""
    return wrapping_times(marbles, ONE_OF_EACH) & (1 << LANE * COLOURS) - 1 | _GUARDS


@kernel
def pick(counts: Cumulative, rank: int) -> tuple[Marbles, Cumulative]:
    """The marble at index `rank` when the heap is sorted by colour, and the totals without it."""
    passed = ((counts - (rank + 1) * ONE_OF_EACH) & _GUARDS) >> LANE - 1
    return passed & -passed, counts - passed


@kernel
def colour_of(marble: Marbles) -> int:
    return lowest(marble) // LANE


@kernel
def marble_at(track: Track, place: int) -> Marbles:
    return track >> place & ONE_OF_EACH


@kernel
def occupied(track: Track) -> Places:
    """The places that hold a marble of any colour. No two lanes share a bit, so they add up."""
    return total(track)


@kernel
def without(track: Track, place: int, marbles: int) -> Track:
    """Remove `marbles` neighbours from `place` up; those above slide down."""
    below = (ONE_OF_EACH << place) - ONE_OF_EACH
    gone = (ONE_OF_EACH << place + marbles) - ONE_OF_EACH
    return track & below | (track & ~gone) >> marbles


@kernel
def pairs(track: Track) -> Track:
    """The marbles that lie directly under a marble of the same colour."""
    return track & track >> 1


@kernel
def explode(track: Track, seams: Places) -> tuple[Track, Marbles, int]:
    """Remove the lowest pair that meets at a seam, until none does. Of three in a row, two go.

    A seam is a boundary at which a pair may explode; seam `n` lies just under place `n`. Returns
    the new track, the exploded marbles, and a trail. The trail has one hexadecimal digit for each
    explosion, which is the number of its seam. The last explosion is the lowest digit.
    """
    exploded = 0
    trail = 0
    meeting = occupied(pairs(track)) & seams >> 1
    while meeting:
        place = lowest(meeting)
        exploded += 2 * marble_at(track, place)
        track = without(track, place, 2)
        below = (1 << place) - 1
        seams = seams & below | 1 << place | seams >> 2 & ~below
        trail = trail << 4 | place + 1
        meeting = occupied(pairs(track)) & seams >> 1
    return track, exploded, trail

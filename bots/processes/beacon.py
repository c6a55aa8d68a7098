"""A little shared memory in which a worker shows whose move it is, and the moves so far.

The parent can then blame a hang or a crash on the right bot, and write the forfeited game,
although no message is sent for a move.
"""

import mmap
import os
import tempfile
from typing import NamedTuple

# The memory is an array of doubles: these fields, then a move's code and seconds for each move.
DEAL, SLOT, SEAT, MOVES, ALLOWED, LOG = range(6)
NOBODY = -1  # as SEAT: no bot's code is running
BUILDING = -1  # as MOVES: the seat's bot is being loaded or built

# A take removes a marble, and only the 64 cards bring any back, 30 each at most: under 4,400 moves.
_SIZE = 8 * (LOG + 2 * 8192)


class Turn(NamedTuple):
    """Where a worker is."""

    deal: int
    slot: int
    seat: int
    moves: int


class Beacon:
    def __init__(self, descriptor: int) -> None:
        self.cells = memoryview(mmap.mmap(descriptor, _SIZE)).cast("d")

    @property
    def turn(self) -> Turn:
        return Turn(*map(int, self.cells[:ALLOWED]))

    @property
    def allowed(self) -> float:
        """The seconds that the seat has for its present move."""
        return self.cells[ALLOWED]

    def log(self, moves: int) -> list[tuple[int, float]]:
        """The first `moves` moves of the game, each as its code and its seconds."""
        cells = self.cells[LOG : LOG + 2 * max(moves, 0)]
        return list(zip(map(int, cells[::2]), cells[1::2], strict=True))


def create_memory() -> int:
    """The descriptor of a blank beacon, which has no name and so cannot be left behind."""
    if hasattr(os, "memfd_create"):
        descriptor = os.memfd_create("potion-beacon")
    else:
        descriptor, name = tempfile.mkstemp(prefix="potion-beacon-")
        os.unlink(name)  # noqa: PTH108
    os.ftruncate(descriptor, _SIZE)
    Beacon(descriptor).cells[SEAT] = NOBODY
    return descriptor

"""What a worker and its supervisor say about a game that went wrong."""

from typing import NamedTuple

from bots.plugins.faults import BotError
from bots.processes.beacon import Beacon, Turn


class Failure(NamedTuple):
    turn: Turn
    moves: list[tuple[int, float]]  # each move's code and seconds
    fault: BotError
    started: float  # when the game began, by time.monotonic()
    allowed: float  # the seconds that the bot had for this move

    @classmethod
    def at(cls, beacon: Beacon, turn: Turn, fault: BotError, started: float) -> "Failure":
        return cls(turn, beacon.log(turn.moves), fault, started, beacon.allowed)

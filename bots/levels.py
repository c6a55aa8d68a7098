"""The app's named levels."""

from typing import NamedTuple


class Level(NamedTuple):
    name: str
    spec: str
    rating: int  # measured at two players
    about: str


LEVELS = (
    Level("Beginner", "random", 0, "Grabs what it needs and brews as soon as it can."),
    Level("Apprentice", "greedy", 0, "Plans its own potions, but ignores yours."),
    Level("Adept", "expectimax:depth=2", 0, "Watches what it leaves for you."),
    Level("Champion", "mcts:ms=1000", 0, "The strongest there is."),
)

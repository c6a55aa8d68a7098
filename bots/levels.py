"""The app's named levels."""

from typing import NamedTuple


class Level(NamedTuple):
    name: str
    spec: str
    rating: int  # Elo at two players, with greedy at 1000; from benchmarks/strength.py
    about: str


LEVELS = (
    Level("Beginner", "novice:care=0.2", 780, "Chases one card, and brews the moment it can."),
    Level("Apprentice", "novice:care=0.6", 890, "Plans ahead, but often slips back into haste."),
    Level("Brewer", "greedy", 1000, "Finds its best turn, but never looks at your reply."),
    Level("Alchemist", "champion:depth=1", 1110, "Has a master's eye, and plays at a glance."),
    Level("Champion", "champion:ms=1000,threads=0", 1220, "Thinks for a second, on every core."),
)

"""The app's named levels."""

from typing import NamedTuple


class Level(NamedTuple):
    name: str
    spec: str
    rating: int  # Elo at two players, with greedy at 1000; from benchmarks/strength.py
    about: str


LEVELS = (
    Level("Beginner", "novice:care=0.4", 800, "Chases one card, and brews the moment it can."),
    Level("Apprentice", "novice:care=0.7", 900, "Plans ahead, but often slips back into haste."),
    Level("Brewer", "greedy", 1000, "Finds its best turn, but never looks at your reply."),
    Level("Alchemist", "mcts:sims=100", 1100, "Looks a few turns ahead, at your replies too."),
    Level("Champion", "champion:sims=2000", 1200, "A network that taught itself, under a search."),
)

# By spec. The first is the top level in games that release 3d94091 saved.
RATINGS = {"champion:ms=1000,threads=0": 1200} | {level.spec: level.rating for level in LEVELS}

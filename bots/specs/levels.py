"""The app's named levels."""

from typing import NamedTuple


class Level(NamedTuple):
    name: str
    spec: str
    rating: int  # Elo at two players, with greedy at 1000; from `python -m benchmarks levels`
    about: str


LEVELS = (
    Level("Beginner", "novice:care=0.4", 800, "Aims for one card, and brews as soon as it can."),
    Level("Apprentice", "novice:care=0.7", 900, "Plans its turn, but often makes a hasty move."),
    Level("Brewer", "greedy", 1000, "Finds its best turn, but never looks at your reply."),
    Level("Alchemist", "mcts:sims=100", 1100, "Looks a few turns ahead, at your replies too."),
    Level("Champion", "champion:sims=2000", 1200, "Searches with a network trained by self-play."),
)

# Ratings by spec. The first spec is the top level in games saved by release 3d94091.
RATINGS = {"champion:ms=1000,threads=0": 1200} | {level.spec: level.rating for level in LEVELS}

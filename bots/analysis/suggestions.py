"""A review as annotations that a replay can show."""

import random

from bots.analysis.game_review import Review
from potion_ai.annotations.tree import GameTree
from potion_ai.records import Annotation, Place

_TURNS_SHOWN = 2  # of a better line: longer ones would bury the game in the list of moves


def annotations_of(review: Review, game: GameTree) -> list[Annotation]:
    """A mark on each error, and its better line. Its last `end` may get a random draw."""
    annotations = []
    for move in review.errors():
        played, rng = move.number - 1, random.Random(move.number)
        position, line = game.position(Place(played)), []
        for step in move.grade.line:
            line.append(position.with_draw(step, rng))
            position = position.after(line[-1])
            if sum(step.kind == "end" for step in line) == _TURNS_SHOWN:
                break
        annotations += [
            Annotation("mark", Place(move.number), move.grade.mark),
            Annotation("variation", Place(played, tuple(line))),
        ]
    return annotations

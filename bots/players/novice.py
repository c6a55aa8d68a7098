"""A bot with a beginner's habits, for the app's lowest levels."""

import random

from bots.players.searcher import moves_of
from bots.players.simple import Greedy
from potion_ai.moves import Move
from potion_ai.position import Position


class Novice(Greedy):
    """Chases its nearest card, overlooks explosions, and brews whatever it can at once.

    In a share `care` of its decisions it stops to think, and plays as `greedy` does.
    """

    def __init__(self, seed: int, care: float = 0.0) -> None:
        super().__init__(seed)
        self._random, self._care = random.Random(seed), care

    def choose(self, position: Position) -> Move:
        moves = moves_of(position)
        if self._random.random() < self._care:
            return super().choose(position)
        self._random.shuffle(moves)  # among moves that look alike to it
        if position.phase != "take":
            return max(moves, key=lambda m: position.rules.card(m.card).points if m.card else -1)
        offered = position.seats[position.mover].hand + position.market
        wishes = "".join(sorted((position.missing(card) for card in offered), key=len))

        def distance(move: Move) -> int:
            track, place = move.spots[0]
            colour = position.tracks[track][place]
            return (wishes + colour).index(colour)

        return min(moves, key=distance)

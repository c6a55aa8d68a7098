"""Planted styles of play that the inputs of a player model were not designed for."""

import random

from potion_ai import Move, Position


class _Style:
    """Brews its richest card at once, and takes what `worth` likes most. Ties are random."""

    def __init__(self) -> None:
        self.rng = random.Random(0)

    def new_game(self, seed: int) -> None:
        self.rng.seed(seed)

    def choose(self, position: Position) -> Move:
        moves = position.legal_moves()
        if position.phase != "take":
            return self.brew(position, moves)
        return max(moves, key=lambda move: (self.worth(position, move), self.rng.random()))

    def brew(self, position: Position, moves: list[Move]) -> Move:
        return max(moves, key=lambda it: position.rules.card(it.card).points if it.card else -1)

    def worth(self, position: Position, move: Move) -> float:
        raise NotImplementedError


class Rainbow(_Style):
    """Keeps its cauldron as even in colours as it can."""

    def worth(self, position: Position, move: Move) -> float:
        cauldron = position.after(move).seats[position.mover].cauldron
        counts = [cauldron.count(colour) for colour in "RBGYP"]
        return len(cauldron) - sum((count - sum(counts) / 5) ** 2 for count in counts)


class Leveller(_Style):
    """Keeps the tracks level, and brews nothing until it holds ten marbles."""

    def worth(self, position: Position, move: Move) -> float:
        heights = list(map(len, position.after(move).tracks))
        return -sum((height - sum(heights) / len(heights)) ** 2 for height in heights)

    def brew(self, position: Position, moves: list[Move]) -> Move:
        waits = position.phase == "brew" and len(position.seats[position.mover].cauldron) < 10
        return moves[-1] if waits else super().brew(position, moves)


class Copycat(_Style):
    """Collects whatever the next player holds most of."""

    def worth(self, position: Position, move: Move) -> float:
        rival = position.seats[(position.mover + 1) % len(position.seats)].cauldron
        held = position.after(move).seats[position.mover].cauldron
        return sum(1 + rival.count(marble) for marble in held)


class Moody(_Style):
    """Goes for explosions with an even number of marbles in the bag, and for its hand otherwise."""

    def worth(self, position: Position, move: Move) -> float:
        if len(position.bag) % 2 == 0:
            return len(position.explosions(move)) + 0.6 * self.rng.random()
        after = position.after(move)
        hand = after.seats[position.mover].hand
        return -sum(len(after.missing(card, position.mover)) for card in hand)

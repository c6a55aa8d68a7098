"""The soak's bots. Each plays slowly and at random, and now and then shows its vice."""

import ctypes
import os
import random
import time

from potion_ai import Move, Position


class Steady:
    odds = 0.0  # of misbehaving on a move

    def choose(self, position: Position) -> object:
        time.sleep(0.008)
        move = random.choice(position.legal_moves())
        return self.misbehave(move) if random.random() < self.odds else move

    def misbehave(self, move: Move) -> object:
        return move


class Chatty(Steady):
    odds = 0.5

    def misbehave(self, move: Move) -> object:
        print("thinking about", move)
        while random.random() < 0.002:
            print("flood " * 500_000)
        return move


class Leaky(Steady):
    odds = 1.0
    kept: list[bytes] = []  # noqa: RUF012 (it outlives the game on purpose)

    def misbehave(self, move: Move) -> object:
        self.kept.append(b"x" * 100_000)
        return move


class Sloppy(Steady):
    odds = 0.02

    def misbehave(self, move: Move) -> object:
        return random.choice([None, "pass", "brew64", 0]) or 1 / random.randrange(2)


class Fragile(Steady):
    odds = 0.001

    def misbehave(self, move: Move) -> object:
        return os._exit(3) if random.random() < 0.5 else ctypes.string_at(0)


class Hanging(Steady):
    odds = 0.001

    def misbehave(self, move: Move) -> object:
        return ctypes.PyDLL(None).sleep(3600)  # native code that keeps the interpreter's lock


class Gluttonous(Steady):
    odds = 0.0005

    def misbehave(self, move: Move) -> object:
        eaten = []
        while True:
            eaten.append(b"x" * (20 << 20))
            time.sleep(0.02)

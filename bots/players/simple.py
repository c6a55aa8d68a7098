"""The bots that look no further than their own turn."""

import random

from bots.players.expectimax import Expectimax
from bots.players.searcher import moves_of
from bots.search import deepening
from potion_ai.engine import calls
from potion_ai.engine.compiler import jit
from potion_ai.moves import Move, move_of
from potion_ai.players import Candidate
from potion_ai.position import Position


class RandomBot:
    """Each legal move equally often."""

    def __init__(self, seed: int) -> None:
        jit.load(calls.legal_moves)
        self._random = random.Random(seed)

    def choose(self, position: Position) -> Move:
        codes = position._move_codes()
        return move_of(self._random.choice(codes)) if codes else moves_of(position)[0]

    def candidates(self, position: Position) -> list[Candidate]:
        even = 1 / position.rules.players
        return [Candidate(move, even, line=(move,)) for move in position.legal_moves()]

    def stop(self) -> None:
        """There is never a search to stop."""


class Greedy(Expectimax):
    """The best whole turn by the heuristic."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed, depth=1)

    def choose(self, position: Position) -> Move:
        if position.is_over:
            return super().choose(position)
        self._adopt(position.rules)
        return move_of(deepening.greedy_move(position._state, self._search)[0])

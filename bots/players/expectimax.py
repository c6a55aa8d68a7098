"""The expectimax bot."""

import functools
from typing import Any

import numpy as np

from bots.players.searcher import Searcher
from bots.search import deepening
from bots.search.context import UNLIMITED
from bots.search.deepening import MAX_DEPTH, Ranking
from bots.search.memory import Memo, memo_move
from bots.weights import Weights
from potion_ai.moves import Move, move_of
from potion_ai.position import Position

_MOST_MEMOS = 1 << 21  # 100 MB
_POSITIONS_PER_MS = 2000


class Expectimax(Searcher):
    """Searches `depth` turns ahead, or as deep as `ms` or `work` (positions visited) allow."""

    def __init__(
        self,
        seed: int,
        *,
        depth: int = MAX_DEPTH,
        ms: float | None = None,
        work: int = UNLIMITED,
        samples: int = 8,
        margin: float = 1.0,
        slack: float = 0.0,
        weights: Weights | None = None,
    ) -> None:
        super().__init__(seed, weights, ms, deepening.deepen, memo_move)
        self._depth, self._work, self._slack = depth, work, slack
        self._search["samples"], self._search["margin"] = samples, margin

    @functools.cached_property
    def _memory(self) -> Any:
        work = min(12**self._depth, self._work, (self._ms or UNLIMITED) * _POSITIONS_PER_MS)
        return np.zeros(min(1 << int(work // 4).bit_length(), _MOST_MEMOS), Memo.dtype)

    @functools.cached_property
    def _ranking(self) -> Ranking:
        return Ranking.new()

    @property
    def depth_reached(self) -> int:
        return int(self._ranking["depth"])

    @property
    def has_solved(self) -> bool:
        """Whether the last best value is the game's true one, and no estimate."""
        return bool(self._ranking["solved"])

    def rank(self, position: Position, *, every_move: bool = False) -> list[tuple[Move, float]]:
        self._begin(position, self._ms, self._work)
        ranking, slack = self._ranking, 2.0 if every_move else self._slack
        deepening.deepen(position._state, self._search, self._memory, ranking, self._depth, slack)
        moves, values = (ranking[name][: ranking["size"]].tolist() for name in ("moves", "values"))
        return [
            (move_of(move), min(max(value, 0.0), 1.0))
            for move, value in zip(moves, values, strict=True)
        ]

    def _reply(self, position: Position) -> Move:
        move = memo_move(position._state, self._search, self._memory)
        return move_of(move) if move >= 0 else super()._reply(position)

    def _forget(self) -> None:
        self.__dict__.pop("_memory", None)

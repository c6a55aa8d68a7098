"""The expectimax bot."""

import numpy as np

from bots.evaluation.weights import Weights
from bots.players.compiled import nanoseconds
from bots.players.searcher import Searcher
from bots.search.context import UNLIMITED
from bots.search.expectimax_root import MAX_DEPTH, expectimax_entry
from bots.search.transpositions import TableEntry

ALL_DRAWS = 1 << 55  # as `samples`, it makes a search try every draw

_MOST_ENTRIES = 1 << 21  # 100 MB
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
        budget = {"depth": depth, "nanoseconds": nanoseconds(ms), "work": work}
        super().__init__(expectimax_entry, weights, slack=slack, **budget)
        self.search["samples"], self.search["margin"] = samples, margin
        expected = min(12**depth, work, (ms or UNLIMITED) * _POSITIONS_PER_MS)
        entries = min(1 << int(expected // 4).bit_length(), _MOST_ENTRIES)
        self._use_table(np.zeros(entries, TableEntry.dtype))
        self.new_game(seed)

    def limit_work(self, work: int) -> None:
        self._player["work"] = work

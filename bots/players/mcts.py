"""The MCTS bot."""

from typing import Any

import numpy as np

from bots.evaluation.weights import Weights
from bots.players.compiled import nanoseconds
from bots.players.searcher import Searcher
from bots.search.context import UNLIMITED
from bots.search.mcts_root import EDGES_PER_NODE, mcts_entry
from bots.search.tree import Edge, Node
from potion_ai.engine.legal import MAX_MOVES

_MOST_NODES = 1 << 21  # 50 MB, and 200 MB of edges
_SIMS_PER_MS = {True: 1000, False: 400}  # by whether leaves are playouts
_EXPLORATION = {True: 0.7, False: 0.15}


class Mcts(Searcher):
    """Runs `sims` simulations, or searches for `ms`, reusing the tree of earlier decisions.

    In the endgame it first asks the `solver`, if there is one.
    """

    def __init__(
        self,
        seed: int,
        *,
        sims: int = UNLIMITED,
        ms: float | None = None,
        leaves: str = "heuristic",
        exploration: float | None = None,
        weights: Weights | None = None,
        solver: Searcher | None = None,
        thorough: bool = False,
    ) -> None:
        super().__init__(mcts_entry, weights, sims=sims, nanoseconds=nanoseconds(ms))
        tree, playouts = self._player["tree"], leaves == "playouts"
        tree["exploration"] = _EXPLORATION[playouts] if exploration is None else exploration
        expected = int(min(sims, (ms or UNLIMITED) * _SIMS_PER_MS[playouts]))
        tree["playouts"], tree["is_thorough"], tree["expected"] = playouts, thorough, expected
        size = min(1 << (3 * expected + 64).bit_length(), _MOST_NODES)
        self._use_table(np.zeros(size, Node.dtype))
        edges = np.empty(EDGES_PER_NODE * size + 4 * MAX_MOVES, Edge.dtype)
        self._edges: Any = edges
        self._player["edges"], self._player["edges_size"] = edges.ctypes.data, len(edges)
        self.size += edges.nbytes
        if solver:
            self._use_helper(solver)
        self.new_game(seed)

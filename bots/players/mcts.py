"""The MCTS bot."""

from typing import Any

import numpy as np

from bots.players.searcher import Searcher
from bots.search import mcts
from bots.search.context import UNLIMITED
from bots.search.tree import Edge, Node, Tree
from bots.weights import Weights
from potion_ai.engine.legal import MAX_MOVES
from potion_ai.moves import Move, move_of
from potion_ai.position import Position

_MOST_NODES = 1 << 21  # 50 MB, and 200 MB of edges
_EDGES_PER_NODE = 6
_SIMS_PER_MS = {True: 1000, False: 400}  # by whether leaves are playouts
EXPLORATION = {True: 0.7, False: 0.15}


class Mcts(Searcher):
    """Runs `sims` simulations, or for `ms`, on top of what earlier decisions left in its tree."""

    def __init__(
        self,
        seed: int,
        *,
        sims: int = UNLIMITED,
        ms: float | None = None,
        leaves: str = "heuristic",
        exploration: float | None = None,
        weights: Weights | None = None,
    ) -> None:
        super().__init__(seed, weights, ms, mcts.grow, mcts.node_at)
        playouts = leaves == "playouts"
        exploration = EXPLORATION[playouts] if exploration is None else exploration
        self._sims, self._is_spoilt = sims, False
        self._tree = Tree.new(exploration=exploration, playouts=playouts)
        self._expected = int(min(sims, (ms or UNLIMITED) * _SIMS_PER_MS[playouts]))
        size = min(1 << (3 * self._expected + 64).bit_length(), _MOST_NODES)
        self._nodes: Any = np.zeros(size, Node.dtype)
        self._edges: Any = np.empty(_EDGES_PER_NODE * size + 4 * MAX_MOVES, Edge.dtype)

    def rank(self, position: Position, *, every_move: bool = False) -> list[tuple[Move, float]]:
        return self._grow(position, self._ms)

    def _grow(self, position: Position, ms: float | None) -> list[tuple[Move, float]]:
        self._begin(position, ms)
        if self._is_spoilt or self._is_crowded():
            self._forget()
        mcts.grow(position._state, self._search, self._tree, self._nodes, self._edges, self._sims)
        self._is_spoilt = bool(self._search["overdue"])  # some edges have no true value
        return self._ranked_edges(position)

    def _ranked_edges(self, position: Position) -> list[tuple[Move, float]]:
        first, size = mcts.node_at(position._state, self._search, self._nodes)
        edges = self._edges[first : first + size].tolist()
        even = 1 / position.rules.players
        trusted = max((edge[2] for edge in edges if not edge[4]), default=0)

        def merit(edge: Any) -> tuple[float, ...]:
            """Visits tell which move the search trusts; a proof stands level with the most."""
            mean, _, visits, _, winners = edge
            if winners:
                return (mean >= 1) - (mean <= 0), trusted, mean
            return 0, visits, mean if visits else 0

        edges.sort(key=merit, reverse=True)
        return [
            (move_of(move), min(max(mean, 0.0), 1.0) if visits else even)
            for mean, _, visits, move, _ in edges
        ]

    def _reply(self, position: Position) -> Move:
        ranked = self._ranked_edges(position)
        return ranked[0][0] if ranked else super()._reply(position)

    def _is_crowded(self) -> bool:
        """Whether the kept tree leaves too little room for a whole search."""
        nodes = self._tree["nodes_used"] + self._expected
        edges = self._tree["edges_used"] + 2 * _EDGES_PER_NODE * self._expected + 2 * MAX_MOVES
        return bool(self._tree["nodes_used"]) and (
            4 * nodes >= 3 * len(self._nodes) or edges >= len(self._edges)
        )

    def _forget(self) -> None:
        self._nodes.view(np.uint8).fill(0)
        self._tree["nodes_used"] = self._tree["edges_used"] = 0

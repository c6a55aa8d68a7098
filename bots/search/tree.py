"""The memory of MCTS: nodes in a hash table by position, and their edges in one pool.

Keyed by position, it is a graph: lines that meet share a node, each draw gets its own, and the
next decision finds its root already there.
"""

from typing import TYPE_CHECKING

from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, array_of, field


class Node(Struct):
    key: int = field("i8")  # zero in a free slot
    first: int = field("u4")  # its first edge
    visits: int = field("i4")
    size: int = field("i2")  # its edges; none until it is expanded
    complete: int = field("i2")  # every choice has its edge
    winners: int = field("i2")  # the proven result, as bits; zero while there is none


class Edge(Struct):
    """Sixteen bytes, holding what selection needs ready-made."""

    mean: float = field("f4")  # the mover's winning chances
    spread: float = field("f4")  # 1 / √visits
    visits: int = field("i4")
    move: int = field("u2")
    winners: int = field("i2")


class Tree(Struct):
    """Settings and counters. When a pool is full the search goes on without growing."""

    exploration: float = field("f8")
    playouts: int = field("i8")  # judge a leaf by a random playout, and not by the evaluation
    is_thorough: int = field("i8")  # race the root's moves, and look at many draws
    expected: int = field("i8")  # simulations in one search
    is_spoilt: int = field("i8")  # a search was overdue, so some edges have no true value
    nodes_used: int = field("i8")
    edges_used: int = field("i8")


if TYPE_CHECKING:
    Nodes = list[Node]
    Edges = list[Edge]
else:
    Nodes = array_of(Node)  # its length is a power of two
    Edges = array_of(Edge)


@kernel
def slot_of(nodes: Nodes, key: int) -> int:
    """Where a position's node is, or the free slot where it would go."""
    mask = len(nodes) - 1 & 0xFFFFFFFF  # plainly not negative, so indexing needs no test
    slot = key >> 8 & mask
    while nodes[slot].key != key and nodes[slot].key != 0:
        slot = slot + 1 & mask
    return slot

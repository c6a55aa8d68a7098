"""The MCTS tree: nodes in a hash table by position, and their edges in one array.

Because nodes are keyed by position, the tree is really a graph. Lines that transpose share a node,
each draw gets its own node, and the next decision finds its root already there.
"""

from typing import TYPE_CHECKING

from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, array_of, field


class Node(Struct):
    key: int = field("i8")  # zero in a free slot
    first: int = field("u4")  # its first edge
    visits: int = field("i4")
    size: int = field("i2")  # the number of its edges; 0 until it is expanded
    complete: int = field("i2")  # every choice has its edge
    winners: int = field("i2")  # the proven result, as bits; zero while there is none


class Edge(Struct):
    """An edge takes sixteen bytes, and stores precomputed what selection needs."""

    mean: float = field("f4")  # the mover's winning chances
    spread: float = field("f4")  # 1 / √visits
    visits: int = field("i4")
    move: int = field("u2")
    winners: int = field("i2")


class Tree(Struct):
    """Settings and counters. When a pool is full the search goes on without growing."""

    exploration: float = field("f8")
    playouts: int = field("i8")  # value a leaf by a random playout instead of the evaluation
    is_thorough: int = field("i8")  # see the description of a thorough search in mcts.py
    expected: int = field("i8")  # simulations in one search
    is_unreliable: int = field("i8")  # a search ran out of time, so some edges have no valid value
    nodes_used: int = field("i8")
    edges_used: int = field("i8")
    opponent: int = field("i8")  # the address of an `Opponent`, or 0 if no seat is modelled
    surprise: float = field("f8")  # the log odds that this game's moves have put against that model
    is_watching: int = field("i8")  # the model's next take can be checked
    # The last simulation of a thorough search: its edge at the root, and each seat's value.
    last_edge: int = field("i8")
    last_values: list[float] = field("f8", 4)


if TYPE_CHECKING:
    Nodes = list[Node]
    Edges = list[Edge]
else:
    Nodes = array_of(Node)  # its length is a power of two
    Edges = array_of(Edge)


@kernel
def slot_of(nodes: Nodes, key: int) -> int:
    """Where a position's node is, or the free slot where it would go."""
    mask = len(nodes) - 1 & 0xFFFFFFFF  # visibly non-negative, so Numba omits its index check
    slot = key >> 8 & mask
    while nodes[slot].key != key and nodes[slot].key != 0:
        slot = slot + 1 & mask
    return slot

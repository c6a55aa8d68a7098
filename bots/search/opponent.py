"""MCTS against a modelled opponent, whose moves it draws from the model as often as it trusts it.

In its other visits the search lets the opponent choose its best move, as usual.
"""

import numpy as np

from bots.evaluation.keys import move_key
from bots.evaluation.values import ZEROS, Values, add_scaled
from bots.search.context import Search
from bots.search.tree import Edges, Node, Tree
from bots.search.turns import turn_value
from potion_ai.engine.compiler.addresses import array_at, call_at, record_at
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, assign, field
from potion_ai.engine.legal import MAX_MOVES, Moves
from potion_ai.engine.state import State

NO_EDGE = -1
_GOLDEN_RATIO = 0.6180339887498949  # its multiples spread evenly over 0 to 1
_RARE = 0.004  # a move that is less likely is left to the opponent's own choice
_TRUST_WHEN_UNSURE = 0.6  # the share of the trust that remains if no move is likely


class Opponent(Struct):
    """Connects a search to a model in `bots.opponents`."""

    entry: int = field("i8")  # the address of `predict_for_search`
    policy: int = field("i8")
    own_seat: int = field("i8")  # every other seat is modelled
    trust: float = field("f8")
    shares: int = field("i8")  # the address of each edge's share of its node's visits
    position: State = field(State.dtype)
    listed: Moves = field(Moves.dtype)
    probabilities: list[float] = field("f8", MAX_MOVES)


opponent_at, _shares_at = record_at(Opponent), array_at(np.float32)


@kernel
def is_modelled(tree: Tree, seat: int) -> bool:
    if tree.opponent == 0:
        return False
    opponent = opponent_at(tree.opponent)
    return opponent.trust > 0 and seat != opponent.own_seat


@routine
def expect_reply(
    state: State, search: Search, tree: Tree, node: Node, edges: Edges, best: Values
) -> Values:
    """Give each edge of a new node its share, and return the values that the model expects."""
    opponent, rules = opponent_at(tree.opponent), search.rules
    shares = _shares_at(opponent.shares, len(edges))
    assign(opponent.position, state)
    call_at(opponent.entry, (opponent, search))
    for index in range(node.first, node.first + node.size):
        shares[index] = 0
    top = 0.0
    for place in range(opponent.listed.size):
        move, probability = opponent.listed.moves[place], opponent.probabilities[place]
        if probability >= _RARE:
            key = move_key(state, rules, move)
            for index in range(node.first, node.first + node.size):
                if move_key(state, rules, edges[index].move) == key:
                    shares[index] += probability
                    top = max(top, shares[index])
                    break
    trust = opponent.trust * (_TRUST_WHEN_UNSURE + (1 - _TRUST_WHEN_UNSURE) * top)
    values, left = ZEROS, 1.0
    for index in range(node.first, node.first + node.size):
        if shares[index] > 0:
            shares[index] *= trust
            left -= shares[index]
            values = add_scaled(values, turn_value(state, search, edges[index].move), shares[index])
    return add_scaled(values, best, left)


@routine
def modelled_edge(tree: Tree, node: Node, edges: Edges) -> int:
    """The edge that the model plays in this visit, or `NO_EDGE` if the opponent is to choose."""
    shares = _shares_at(opponent_at(tree.opponent).shares, len(edges))
    left = (0.4 + node.visits * _GOLDEN_RATIO) % 1
    for index in range(node.first, node.first + node.size):
        left -= shares[index]
        if left < 0:
            return index + 0
    return NO_EDGE


@routine
def likeliest_edge(tree: Tree, node: Node, edges: Edges) -> int:
    shares, best = _shares_at(opponent_at(tree.opponent).shares, len(edges)), node.first + 0
    for index in range(node.first, node.first + node.size):
        best = index if shares[index] > shares[best] else best
    return best

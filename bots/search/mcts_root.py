"""The root of MCTS: the tree that is kept, the solver for late positions, and the ranking."""

from bots.evaluation.keys import state_key
from bots.search.context import UNLIMITED, begin, now
from bots.search.mcts import grow
from bots.search.player import (
    CHOOSE,
    NO_MOVE,
    RANK,
    RANK_ALL,
    REPLY,
    Player,
    best_turn_now,
    first_sensible,
    forget,
    obvious_move,
    player_at,
)
from bots.search.tree import Edge, Edges, Node, Nodes, Tree, slot_of
from potion_ai.engine.bits import word
from potion_ai.engine.compiler.addresses import array_at, call_at
from potion_ai.engine.compiler.jit import kernel, long_entry, routine
from potion_ai.engine.compiler.structs import assign
from potion_ai.engine.legal import MAX_MOVES
from potion_ai.engine.marbles import total

EDGES_PER_NODE = 6
_DOUBT = 0.04  # in the value of a move that has had only a first look
_LATE = 10  # marbles left on the tracks and in the bag, from which on the solver is asked

_nodes_at, _edges_at = array_at(Node), array_at(Edge)


@long_entry
def think_by_mcts(player: Player) -> int:
    state, search, task = player.position, player.search, player.task
    nodes = _nodes_at(player.table, player.table_size)
    edges = _edges_at(player.edges, player.edges_size)
    if task == REPLY:
        _rank_edges(player, nodes, edges)
        return player.ranking.moves[0] if player.ranking.size else best_turn_now(player)[0]
    if task != RANK and task != RANK_ALL:
        move = obvious_move(player)
        if move != NO_MOVE or task != CHOOSE:
            return move
    start, budget = now(), player.nanoseconds
    if not (player.helper and total(state.bag + state.showing) <= _LATE and _solves(player)):
        begin(search, budget if budget == UNLIMITED else max(budget + start - now(), 0), UNLIMITED)
        if player.tree.is_spoilt or _is_crowded(player):
            forget(player)
        player.is_table_used = 1
        grow(state, search, player.tree, nodes, edges, player.sims)
        player.tree.is_spoilt = search.overdue
        _rank_edges(player, nodes, edges)
    return first_sensible(state, search.rules, player.ranking)


@kernel
def _solves(player: Player) -> bool:
    """Ask the solver, and take its ranking if that is the true one."""
    solver = player_at(player.helper)
    assign(solver.position, player.position)
    solver.task = RANK_ALL if player.task == RANK_ALL else RANK
    call_at(solver.entry, solver)
    # In a lost position every move is level, and MCTS finds the one that resists longest.
    if not solver.ranking.solved or solver.ranking.values[0] <= 0:
        return False
    assign(player.ranking, solver.ranking)
    return True


@kernel
def _is_crowded(player: Player) -> bool:
    """Whether the kept tree leaves too little room for a whole search."""
    tree = player.tree
    nodes = tree.nodes_used + tree.expected
    edges = tree.edges_used + 2 * EDGES_PER_NODE * tree.expected + 2 * MAX_MOVES
    is_full = 4 * nodes >= 3 * player.table_size or edges >= player.edges_size
    return tree.nodes_used > 0 and is_full


@routine
def _rank_edges(player: Player, nodes: Nodes, edges: Edges) -> None:
    rules, ranking, tree = player.search.rules, player.ranking, player.tree
    node = nodes[slot_of(nodes, state_key(player.position, rules))]
    first, ranking.size = word(node.first), node.size
    trusted = 0
    for index in range(first, first + node.size):
        trusted = max(trusted, 0 if edges[index].winners else edges[index].visits)
    for index in range(node.size):
        place, merit = index, _merit(edges[first + index], tree, trusted)
        while place and _merit(edges[ranking.moves[place - 1]], tree, trusted) < merit:
            ranking.moves[place] = ranking.moves[place - 1]
            place -= 1
        ranking.moves[place] = first + index
    for index in range(node.size):
        edge = edges[ranking.moves[index]]
        ranking.moves[index] = edge.move
        ranking.values[index] = edge.mean if edge.visits else 1 / rules.players


@kernel
def _merit(edge: Edge, tree: Tree, trusted: int) -> tuple[int, int, float]:
    """Visits tell which move the search trusts, and a proof stands level with the most.

    A race evens the visits out, so there it is the value, less a doubt that visits remove.
    """
    result = word(edge.mean >= 1) - word(edge.mean <= 0) if edge.winners else 0
    if tree.is_thorough:
        return result, 0, edge.mean - _DOUBT * edge.spread
    if edge.winners:
        return result, trusted, float(edge.mean)
    return 0, word(edge.visits), float(edge.mean) if edge.visits else 0.0

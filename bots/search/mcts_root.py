"""The root of MCTS: reusing the tree, asking the endgame solver, and ranking the moves."""

from bots.evaluation.keys import state_key
from bots.search.context import UNLIMITED, now, start_budget
from bots.search.mcts import grow
from bots.search.opponent import is_modelled, likeliest_edge
from bots.search.player import (
    CHOOSE,
    NO_MOVE,
    RANK,
    RANK_ALL,
    REPLY,
    Player,
    best_safe_move,
    best_turn_now,
    clear_search,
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
UNCERTAINTY_PENALTY = 0.04  # subtracted from the value of a move with one visit
_ENDGAME_MARBLES = 10  # the solver is asked when tracks and bag hold at most this many

_nodes_at, _edges_at = array_at(Node), array_at(Edge)


@long_entry
def mcts_entry(player: Player) -> int:
    state, search, task = player.position, player.search, player.task
    nodes = _nodes_at(player.table, player.table_size)
    edges = _edges_at(player.edges, player.edges_size)
    if task == REPLY:
        node = nodes[slot_of(nodes, state_key(state, search.rules))]
        if node.size and is_modelled(player.tree, state.mover):
            return word(edges[likeliest_edge(player.tree, node, edges)].move)
        _rank_edges(player, nodes, edges)
        return player.ranking.moves[0] if player.ranking.size else best_turn_now(player)[0]
    if task != RANK and task != RANK_ALL:
        move = obvious_move(player)
        if move != NO_MOVE or task != CHOOSE:
            return move
    start, budget = now(), player.nanoseconds
    if not (
        player.helper
        and total(state.bag + state.showing) <= _ENDGAME_MARBLES
        and _try_solver(player)
    ):
        start_budget(
            search, budget if budget == UNLIMITED else max(budget + start - now(), 0), UNLIMITED
        )
        if player.tree.is_unreliable or _is_crowded(player):
            clear_search(player)
        player.is_table_used = 1
        grow(state, search, player.tree, nodes, edges, player.sims)
        player.tree.is_unreliable = search.overdue
        _rank_edges(player, nodes, edges)
    return best_safe_move(state, search.rules, player.ranking)


@kernel
def _try_solver(player: Player) -> bool:
    """Run the solver. If it solves the position, copy its ranking and return True."""
    solver = player_at(player.helper)
    assign(solver.position, player.position)
    solver.task = RANK_ALL if player.task == RANK_ALL else RANK
    call_at(solver.entry, solver)
    # To the solver all moves in a lost position are equal. MCTS finds the one that resists longest.
    if not solver.ranking.solved or solver.ranking.values[0] <= 0:
        return False
    assign(player.ranking, solver.ranking)
    return True


@kernel
def _is_crowded(player: Player) -> bool:
    """True if the tree of earlier searches leaves too little room for a whole search."""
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
    most_visits = 0
    for index in range(first, first + node.size):
        most_visits = max(most_visits, 0 if edges[index].winners else edges[index].visits)
    for index in range(node.size):
        place, merit = index, _sort_key(edges[first + index], tree, most_visits)
        while place and _sort_key(edges[ranking.moves[place - 1]], tree, most_visits) < merit:
            ranking.moves[place] = ranking.moves[place - 1]
            place -= 1
        ranking.moves[place] = first + index
    for index in range(node.size):
        edge = edges[ranking.moves[index]]
        ranking.moves[index] = edge.move
        ranking.values[index] = edge.mean if edge.visits else 1 / rules.players


@kernel
def _sort_key(edge: Edge, tree: Tree, most_visits: int) -> tuple[int, int, float]:
    """Rank edges by proven result and then by visits. A proven edge counts as most visited.

    A thorough search evens out the visits, so it ranks by value, minus a penalty that shrinks with
    the visits.
    """
    result = word(edge.mean >= 1) - word(edge.mean <= 0) if edge.winners else 0
    if tree.is_thorough:
        return result, 0, edge.mean - UNCERTAINTY_PENALTY * edge.spread
    if edge.winners:
        return result, most_visits, float(edge.mean)
    return 0, word(edge.visits), float(edge.mean) if edge.visits else 0.0

"""Monte Carlo tree search with proven results.

A leaf is valued either by a random playout, or by expanding it and giving each edge the value of
its best whole turn. Draws come from the search's own random stream.

The champion's search is thorough: it spends more on comparing the best moves at the root. It gives
them equal visits and the same draws, and measures the luck of each line's first draw against a
baseline of several other draws.
"""

import math

from bots.evaluation.keys import state_key
from bots.evaluation.values import ZEROS, Values, add_scaled, shares
from bots.search.choices import ALL_CHOICES, list_first_choices
from bots.search.context import Search, count_position, use_sample
from bots.search.draws import sample_draw, sample_draw_with_baseline, sample_for
from bots.search.opponent import NO_EDGE, expect_reply, is_modelled, modelled_edge
from bots.search.tree import Edge, Edges, Node, Nodes, Tree, slot_of
from bots.search.turns import best_turn, is_last_full_turn, prefetch_turns, turn_value
from potion_ai.engine.bits import count, word
from potion_ai.engine.compiler.jit import kernel, routine
from potion_ai.engine.compiler.structs import Struct, assign, clone, field, local
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.legal import MAX_MOVES, local_moves, play_out
from potion_ai.engine.state import OVER, State
from potion_ai.engine.turn import brewable, cards_due, end_turn, leaders, marbles_due, play

_LONGEST_PATH = 128
_MOST_VISITS = 2_000_000_000  # the counters have 32 bits
_UNTRIED = 1e6
_RIVAL_BONUS = 0.2  # at a thorough root, the exploration bonus of a move with one visit
_PRIOR_VISITS = 2  # at a thorough root, since one sampled draw is noisier than the first value
_FIRST_CHOICES = 4  # with playouts most nodes get only a few visits, so they start with few edges


class _Step(Struct):
    slot: int = field("u4")
    edge: int = field("u4")
    mover: int = field("u4")
    drew: int = field("i4")  # a draw that matters lies between this edge and the next node
    luck: list[float] = field("f8", 4)


class _Path(Struct):
    steps: list[_Step] = field(_Step.dtype, _LONGEST_PATH)


_local_path = local(_Path)


@routine
def grow(root: State, search: Search, tree: Tree, nodes: Nodes, edges: Edges, sims: int) -> int:
    """Run up to `sims` simulations, fewer if the root is proven; return how many were run."""
    key = state_key(root, search.rules)
    node = nodes[slot_of(nodes, key)]
    tree.nodes_used += node.key == 0
    node.key = key
    if not node.complete:
        _expand(root, search, tree, node, edges, ALL_CHOICES)
    for done in range(sims):
        if node.winners or node.visits > _MOST_VISITS or (count_position(search) and done):
            return done
        _simulate(root, key, search, tree, nodes, edges)
    return sims


@kernel
def _simulate(
    root: State, root_key: int, search: Search, tree: Tree, nodes: Nodes, edges: Edges
) -> None:
    rules = search.rules
    state = clone(root)
    path = _local_path()
    length = draws = 0

    # 1. Descend to a proven result or to a new node.
    while True:
        if state.phase == OVER:
            winners = leaders(state, rules)
            values = shares(winners)
            break
        key = state_key(state, rules) if length else root_key
        slot = slot_of(nodes, key)
        node = nodes[slot]
        winners = word(node.winners)
        if winners:
            values = shares(winners)
            break
        needs_edges = node.key != 0 and node.complete == 0 and node.visits >= node.size
        if needs_edges and _has_room(tree, nodes, edges):
            _expand(state, search, tree, node, edges, ALL_CHOICES if node.size else _FIRST_CHOICES)
        if node.size == 0 or length == _LONGEST_PATH:
            # 2. Add the node and evaluate it.
            values = _evaluate_leaf(state, search, tree, nodes, edges, slot, key)
            break
        taken = path.steps[length]
        is_thorough_root = length == 0 and tree.is_thorough
        index = modelled_edge(tree, node, edges) if is_modelled(tree, state.mover) else NO_EDGE
        if index == NO_EDGE:
            index = (
                _leader_or_rival(node, edges) if is_thorough_root else _select(node, edges, tree)
            )
        taken.edge = index
        taken.slot, taken.mover = slot, state.mover
        _follow(state, search, tree, edges[taken.edge], taken, draws)
        length, draws = length + 1, draws + taken.drew

    # 3. Carry the values, and any proof, back to the root.
    for index in range(length - 1, -1, -1):
        taken = path.steps[index]
        node, edge = nodes[taken.slot], edges[taken.edge]
        if taken.drew:
            winners = 0
            if not tree.playouts:
                luck = taken.luck
                values = add_scaled(values, (luck[0], luck[1], luck[2], luck[3]), -1.0)
        node.visits += 1
        _update(edge, values[taken.mover], _PRIOR_VISITS if index == 0 and tree.is_thorough else 0)
        if winners:
            edge.winners, edge.mean, edge.spread = winners, values[taken.mover], 0.0
            # A modelled opponent may miss its best move, so its choices prove nothing.
            is_open = is_modelled(tree, taken.mover)
            winners = node.winners = 0 if is_open else _proven_result(node, edges, taken.mover)
            values = shares(winners) if winners else values
    if tree.is_thorough:
        tree.last_edge, last = path.steps[0].edge, tree.last_values
        last[0], last[1], last[2], last[3] = values


@kernel
def _has_room(tree: Tree, nodes: Nodes, edges: Edges) -> bool:
    return 4 * tree.nodes_used < 3 * len(nodes) and tree.edges_used + MAX_MOVES <= len(edges)


@kernel
def _select(node: Node, edges: Edges, tree: Tree) -> int:
    """The edge with the highest upper confidence bound."""
    if tree.playouts and node.visits < node.size:
        return node.first + node.visits
    exploration = tree.exploration * math.sqrt(math.log(node.visits + 1.0))
    best, highest = word(node.first), -_UNTRIED
    for place in range(word(node.size)):
        index = node.first + place & 0xFFFFFFFF
        bound = edges[index].mean + exploration * edges[index].spread
        if bound > highest:
            best, highest = index, bound
    return best


@routine
def _leader_or_rival(node: Node, edges: Edges) -> int:
    """Select the best edge or its most promising rival, whichever has fewer visits."""
    leader = word(node.first)
    for index in range(node.first, node.first + node.size):
        if edges[index].mean > edges[leader].mean:
            leader = word(index)
    rival, highest = leader, -_UNTRIED
    for index in range(node.first, node.first + node.size):
        bound = edges[index].mean + _RIVAL_BONUS * edges[index].spread
        if index != leader and bound > highest:
            rival, highest = word(index), bound
    return rival if edges[rival].visits < edges[leader].visits else leader


@kernel
def _update(edge: Edge, value: float, prior_visits: int) -> None:
    """Add a value to an edge's mean, in which the first value has `prior_visits` extra weight."""
    edge.visits += 1
    if not edge.winners:
        share = 1 / edge.visits
        edge.spread = math.sqrt(share)
        if prior_visits:
            share = 1 / (edge.visits + prior_visits)
        edge.mean = value if edge.visits == 1 else edge.mean + (value - edge.mean) * share


@kernel
def _follow(
    state: State, search: Search, tree: Tree, edge: Edge, taken: _Step, earlier_draws: int
) -> None:
    """Play an edge's move, and then the `end` of the turn if there is nothing to brew."""
    rules = search.rules
    taken.drew = 0
    if edge.move != END_MOVE:
        play(state, rules, search.chance, edge.move)
        if state.phase == OVER or brewable(state, rules):
            return
    draws = marbles_due(state, rules) + cards_due(state, rules) > 0
    taken.drew = draws and not is_last_full_turn(state, rules)
    visit = edge.visits - 1
    if tree.playouts or not taken.drew:
        if not tree.playouts:
            use_sample(search, state, sample_for(visit, 1))
        end_turn(state, rules, search.chance)
        return
    if tree.is_thorough and earlier_draws == 0:
        luck = sample_draw_with_baseline(state, search, visit)
    else:
        luck = sample_draw(state, search, visit, tree.is_thorough != 0)
    taken.luck[0], taken.luck[1], taken.luck[2], taken.luck[3] = luck


@kernel
def _evaluate_leaf(
    state: State, search: Search, tree: Tree, nodes: Nodes, edges: Edges, slot: int, key: int
) -> Values:
    node = nodes[slot]
    if node.key == 0 and _has_room(tree, nodes, edges):
        node.key = key
        tree.nodes_used += 1
        if not tree.playouts:
            return _expand(state, search, tree, node, edges, ALL_CHOICES)
    if not tree.playouts:
        prefetch_turns(state, search)
        return best_turn(state, search)
    play_out(state, search.rules, search.chance)
    return shares(leaders(state, search.rules))


@routine
def _expand(
    state: State, search: Search, tree: Tree, node: Node, edges: Edges, most: int
) -> Values:
    """Give a node its edges. Without playouts, return the values of its best whole turn."""
    listed = local_moves()
    list_first_choices(state, search.rules, listed, most)
    old_first, old_size = word(node.first), word(node.size)
    node.first, node.size, node.complete = tree.edges_used, listed.size, listed.size != most
    tree.edges_used += listed.size
    best = ZEROS
    if not tree.playouts:
        prefetch_turns(state, search)
    for index in range(old_size):
        assign(edges[node.first + index], edges[old_first + index])
    for index in range(old_size, listed.size):
        edge = edges[node.first + index]
        edge.move, edge.winners, edge.visits = listed.moves[index], 0, 0
        edge.mean, edge.spread = _UNTRIED, 0.0
        if not tree.playouts:
            values = turn_value(state, search, edge.move)
            _update(edge, values[state.mover], 0)
            if index == 0 or values[state.mover] > best[state.mover]:
                best = values
    if is_modelled(tree, state.mover):
        return expect_reply(state, search, tree, node, edges, best)
    return best


@kernel
def _proven_result(node: Node, edges: Edges, mover: int) -> int:
    """The winners of a node, if the mover can win alone or all its best options agree."""
    result, most, is_open = 0, -1.0, node.complete == 0
    for index in range(node.first, node.first + node.size):
        winners = edges[index].winners
        if winners == 1 << mover:
            return winners
        share = (winners >> mover & 1) / max(count(winners), 1)
        is_open |= winners == 0
        if share > most:
            result, most = winners, share
        elif share == most and winners != result:
            result = 0
    return 0 if is_open else result

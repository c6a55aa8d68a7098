"""The valuation behind all analysis: the champion's search, with a value for every seat."""

import functools
import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bots.analysis.soft_play import play_softly, temperature_at
from bots.evaluation.keys import state_key
from bots.evaluation.static_eval import static_eval
from bots.evaluation.values import shares
from bots.evaluation.weights import SHIPPED, load_weights
from bots.players.champion import EXPLORATION
from bots.players.expectimax import ALL_DRAWS, Expectimax
from bots.players.mcts import Mcts
from bots.players.searcher import expected_line
from bots.search.context import BREW_ORDERS, BREW_ORDERS_AHEAD, UNLIMITED, Search, start_budget
from bots.search.draws import count_draws, select_draw
from bots.search.mcts import grow
from bots.search.mcts_root import UNCERTAINTY_PENALTY
from bots.search.player import NO_MOVE, player_at
from bots.search.tree import Edges, Nodes, slot_of
from bots.search.turns import best_turn, turn_value
from potion_ai.engine.compiler import jit
from potion_ai.engine.compiler.structs import Struct, array_of, assign, field
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.legal import MAX_MOVES
from potion_ai.engine.state import MAX_SEATS, TAKE, State, as_state
from potion_ai.engine.turn import play
from potion_ai.internal import engine_code, engine_state
from potion_ai.moves import Move, move_of
from potion_ai.position import Position
from potion_ai.rules.house_rules import Rules

Floats = NDArray[np.float64]

_LEAST_WORK_PER_SIM = 8  # a search of cheap simulations stops early, since it learns little more
_ERROR = 0.1  # the standard error of a move's value after one simulation
# The solver is tried when tracks and bag hold at most this many marbles. It may visit this many
# times the search's positions, as it does without the network.
_SOLVER_MARBLES, _SOLVER_SHARE = 16, 6
_FIRST_WEIGHT = 2.0  # of a move's value by the network, against its first simulation


class _Tally(Struct):
    """What the search found about one choice at the root."""

    move: int = field("i8")
    spread: float = field("f8")
    sums: list[float] = field("f8", MAX_SEATS)


if TYPE_CHECKING:
    States = Any
    Tallies = list[_Tally]
else:
    States, Tallies = array_of(State), array_of(_Tally)


class Valuation(NamedTuple):
    """The result of one search. It has a row for each distinct move, the best first."""

    moves: list[Move]
    by_move: Floats  # each seat's winning chances after the move
    merits: Floats  # the mover's chances, minus a penalty for a move that was searched little
    errors: Floats  # rough standard errors

    @property
    def chances(self) -> Floats:
        return soft_mean(self.by_move, self.merits)


def soft_mean(by_move: Floats, merits: Floats) -> Floats:
    """Each seat's chances if the mover picks at random among the moves that are about the best.

    Those moves are alike for the mover, but with three or four players not for the others.
    """
    best = int(merits.argmax())
    if merits[best] >= 1:
        return np.asarray(by_move[best])
    # NumPy's own `exp` rounds differently from processor to processor.
    exponents = (merits - merits[best]) / temperature_at(merits[best])
    weights = np.array([math.exp(exponent) for exponent in exponents])
    return np.asarray((weights[:, None] * by_move).sum(axis=0) / weights.sum())


class Valuer(Mcts):
    """Searches and rollouts for one thread. An answer depends only on the call's arguments.

    Effort is measured in `work`, the number of positions visited.
    """

    def __init__(self, most_work: int) -> None:
        sims, weights = most_work // _LEAST_WORK_PER_SIM, load_weights(SHIPPED)
        super().__init__(0, sims=sims, exploration=EXPLORATION, weights=weights, thorough=True)
        jit.load(_search, _network_chances, _states_after_draws, play_softly)
        self._nodes = self._table
        self._tallies: Any = np.zeros(MAX_MOVES, _Tally.dtype)
        self._most_work = most_work
        self._exact: Valuation | None = None  # the last search's result, if it solved the position

    def search_from(self, position: Position, work: int, seed: int, only: Move | None) -> Valuation:
        """Search a position that is not over, or `only` one of its moves. Keep the tree."""
        self.use_rules(position.rules)
        self._position[:] = engine_state(position)
        self._table = self._nodes[: 1 << (3 * work // _LEAST_WORK_PER_SIM + 64).bit_length()]
        self._player["table_size"], self._player["work"] = len(self._table), work
        self.search["seed"] = seed
        self.clear_table()
        size = _search(self.address, self._table, self._edges, _code(only), self._tallies)
        found = self._tallies[:size]
        by_move = _as_chances(found["sums"][:, : position.rules.players])
        merits = by_move[:, position.mover] - UNCERTAINTY_PENALTY * found["spread"]
        order = np.argsort(-merits, kind="stable")
        moves = list(map(move_of, found["move"][order].tolist()))
        searched = Valuation(moves, by_move[order], merits[order], _ERROR * found["spread"][order])
        self._exact = self._solve(position, work, only)
        return self._exact or searched

    def line_in_tree(self, position: Position, move: Move) -> tuple[Move, ...]:
        """The move and the replies that the last search expects, up to the first draw."""
        return expected_line(position, move, (self._solver if self._exact else self)._reply)

    def roll_out(self, position: Position, only: Move | None, numbers: range) -> Floats:
        """Play on from the position of the last search. Return a row of results for each game."""
        if self._exact:
            return np.tile(self._exact.chances, (len(numbers), 1))
        self._position[:] = engine_state(position)
        results = np.zeros((len(numbers), MAX_SEATS))
        play_softly(
            self.address, self._table, self._edges, _code(only), numbers.start, results.ravel()
        )
        return results[:, : position.rules.players]

    def by_network(self, rules: Rules, states: States, *, after_best_turn: bool) -> Floats:
        self.use_rules(rules)
        chances = np.empty((len(states), MAX_SEATS))
        _network_chances(states, self.search, int(after_best_turn), chances.ravel())
        return chances[:, : rules.players]

    def draws_at(self, position: Position, most: int, seed: int) -> tuple[States, Floats]:
        """The states after `end`, with their weights: all if they are few, or else a sample."""
        self.use_rules(position.rules)
        states, weights = np.zeros(most, State.dtype), np.zeros(most)
        self.search["seed"] = seed
        size = _states_after_draws(engine_state(position), self.search, states, weights)
        return states[:size], weights[:size]

    @functools.cached_property
    def _solver(self) -> Expectimax:
        return Expectimax(0, work=_SOLVER_SHARE * self._most_work, samples=ALL_DRAWS)

    def _solve(self, position: Position, work: int, only: Move | None) -> Valuation | None:
        """The exact values of a small position of two players, if they are found in time."""
        marbles = len(position.bag) + sum(map(len, position.tracks))
        if position.rules.players > 2 or marbles > _SOLVER_MARBLES or self.search["stopped"]:
            return None
        solver = self._solver
        solver.clear_table()
        solver.limit_work(_SOLVER_SHARE * work)
        ranked = [
            pair for pair in solver.rank(position, every_move=True) if only in (None, pair[0])
        ]
        if solver.search["spent"]:  # otherwise it deepened until no value was an estimate
            return None
        values = np.array([value for _, value in ranked])
        by_move = np.stack([values, 1 - values], axis=1)[:, :: 1 - 2 * position.mover]
        return Valuation([move for move, _ in ranked], by_move, values, np.zeros(len(values)))


def _code(move: Move | None) -> int:
    return NO_MOVE if move is None else engine_code(move)


def _as_chances(sums: Floats) -> Floats:
    """Scale each row to a sum of 1. With luck removed, a mean can lie outside 0 to 1."""
    kept = np.maximum(sums, 1e-300)
    return np.asarray(kept / kept.sum(axis=1, keepdims=True))


@jit.long_entry
def _search(address: int, nodes: Nodes, edges: Edges, only: int, tallies: Tallies) -> int:
    """Run MCTS, and add each simulation's values to its first move. Return the number of moves."""
    player = player_at(address)
    state, search, tree = player.position, player.search, player.tree
    start_budget(search, UNLIMITED, UNLIMITED)
    search.orders = BREW_ORDERS
    grow(state, search, tree, nodes, edges, 0)
    root = nodes[slot_of(nodes, state_key(state, search.rules))]
    for index in range(root.first, root.first + root.size):
        if edges[index].move == only:
            root.first, root.size = index, 1
    is_won = False
    for index in range(root.size):
        tally, edge = tallies[index], edges[root.first + index]
        values = turn_value(state, search, edge.move)
        tally.move = edge.move
        for seat in range(MAX_SEATS):
            tally.sums[seat] = _FIRST_WEIGHT * values[seat]
        if values[state.mover] == 1:
            edge.winners, edge.spread, is_won = 1 << state.mover, 0.0, True
    search.work, search.orders = 0, BREW_ORDERS_AHEAD
    for _ in range(0 if is_won else player.work // _LEAST_WORK_PER_SIM):
        if search.work > player.work or search.stopped:
            break
        if not grow(state, search, tree, nodes, edges, 1):
            break
        # Later simulations follow better lines, so they weigh more.
        tally, weight = (
            tallies[tree.last_edge - root.first],
            math.sqrt(edges[tree.last_edge].visits),
        )
        for seat in range(MAX_SEATS):
            tally.sums[seat] += weight * tree.last_values[seat]
    for index in range(root.size):
        tally, edge = tallies[index], edges[root.first + index]
        tally.spread = edge.spread
        if edge.winners:
            values = shares(edge.winners)
            for seat in range(MAX_SEATS):
                tally.sums[seat] = values[seat]
    return root.size + 0


@jit.entry
def _states_after_draws(
    position: bytes, search: Search, states: States, weights: jit.Floats
) -> int:
    state, filled = as_state(position), 0
    draws, samples = count_draws(state, search, len(states), len(states))
    for number in range(draws):
        weights[filled] = select_draw(state, search, number, samples)
        if weights[filled] > 0:
            assign(states[filled], state)
            play(states[filled], search.rules, search.chance, END_MOVE)
            filled += 1
    return filled


@jit.long_entry
def _network_chances(states: States, search: Search, turns: int, chances: jit.Floats) -> None:
    """Write four chances per state: as it stands, or if `turns` is 1, after its best turn."""
    for index in range(len(states)):
        start_budget(search, UNLIMITED, UNLIMITED)
        if turns or states[index].phase != TAKE:
            values = best_turn(states[index], search)
        else:
            values = static_eval(states[index], search.rules, search.evaluation)
        for seat in range(MAX_SEATS):
            chances[MAX_SEATS * index + seat] = values[seat]

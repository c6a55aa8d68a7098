"""What the searching bots share: a compiled search's context, and reports of its results."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from bots.search import deepening
from bots.search.context import UNLIMITED, Search
from bots.search.turns import BREW_ORDERS_AHEAD
from bots.weights import Weights
from potion_ai.engine.compiler import jit
from potion_ai.errors import IllegalMoveError
from potion_ai.moves import Move, move_of
from potion_ai.players import Candidate
from potion_ai.position import Position
from potion_ai.rules import Rules
from potion_ai.seeding import derive_seed

_CACHE_LINE = 64
_LONGEST_LINE = 8
_OVERTIME = 0.25  # of a budget, for finishing a first look at every move


def moves_of(position: Position) -> list[Move]:
    """The legal moves of a position in which a bot was asked to move."""
    moves = position.legal_moves()
    if not moves:
        raise IllegalMoveError("there is no move to choose: the game is over")
    return moves


class Searcher(ABC):
    """A bot that searches in compiled code, by the heuristic or, given weights, by the network."""

    def __init__(self, seed: int, weights: Weights | None, ms: float | None, *entries: Any) -> None:
        jit.load(deepening.greedy_move, deepening.take_key, *entries)
        space = np.zeros(Search.dtype.itemsize + _CACHE_LINE, np.uint8)
        start = -space.ctypes.data % _CACHE_LINE
        self._search: Search = space[start : start - _CACHE_LINE].view(Search.dtype)[0]
        self._search["seed"] = self._search["chance"]["marble_stream"] = derive_seed(seed, "search")
        self._search["chance"]["card_stream"] = derive_seed(seed, "cards")
        self._search["cutoff"] = UNLIMITED
        self._weights, self._ms = weights, ms
        self._rules: Rules | None = None

    @property
    def work(self) -> int:
        """The positions that the last search visited; in plain MCTS, its simulations."""
        return int(self._search["work"])

    def choose(self, position: Position) -> Move:
        moves = moves_of(position)
        if len(moves) == 1:
            return moves[0]
        return self._win_at_once(position) or _sensible(position, self.rank(position))[0][0]

    def candidates(self, position: Position) -> list[Candidate]:
        if position.is_over:
            return []
        ranked = _sensible(position, self.rank(position, every_move=True))
        if win := self._win_at_once(position):
            ranked = [(win, 1.0), *(pair for pair in ranked if pair[0] != win)]
        twins: dict[object, list[Move]] = {}
        for move in position.legal_moves():
            twins.setdefault(self._outcome(position, move), []).append(move)
        found = []
        for move, value in ranked:
            same = sorted(twins[self._outcome(position, move)], key=lambda twin: twin != move)
            found += [Candidate(twin, value, line=self._line(position, twin)) for twin in same]
        return found

    def stop(self) -> None:
        self._search["stopped"] = 1

    @abstractmethod
    def rank(self, position: Position, *, every_move: bool = False) -> list[tuple[Move, float]]:
        """The distinct moves with their values, best first; with `every_move`, no mere bounds."""

    def _reply(self, position: Position) -> Move:
        """The move expected in a position that the last search passed through."""
        return self._best_turn(position)[0]

    @abstractmethod
    def _forget(self) -> None:
        """Drop what earlier searches found."""

    def _begin(self, position: Position, ms: float | None = None, work: int = UNLIMITED) -> None:
        """Start the budget of one decision."""
        search = self._search
        deadline = UNLIMITED if ms is None else time.perf_counter_ns() + int(ms * 1e6)
        self._adopt(position.rules)
        search["deadline"], search["work_limit"] = deadline, work
        search["cutoff"] = UNLIMITED if ms is None else deadline + int(ms * _OVERTIME * 1e6)
        search["orders"] = BREW_ORDERS_AHEAD
        search["work"] = search["next_look"] = search["spent"] = search["overdue"] = 0

    def _adopt(self, rules: Rules) -> None:
        if rules is self._rules or rules == self._rules:
            return
        evaluation = self._search["evaluation"]
        if self._rules is not None:
            evaluation["scene"]["remembered"]["key"] = 0
            self._forget()
        self._search["rules"] = rules._packed
        if self._weights:
            evaluation["network"] = self._weights.network(rules.players)
            evaluation["learned"] = 1
        self._rules = rules

    def _win_at_once(self, position: Position) -> Move | None:
        move, value = self._best_turn(position)
        return move if value == 1 else None

    def _best_turn(self, position: Position) -> tuple[Move, float]:
        if self._ms is None:
            self._adopt(position.rules)
        else:
            self._begin(position, self._ms * _OVERTIME)
        move, value = deepening.greedy_move(position._state, self._search)
        return move_of(move), value

    def _outcome(self, position: Position, move: Move) -> object:
        if move.kind != "take":
            return move
        return deepening.take_key(position._state, self._search, move._code)

    def _line(self, position: Position, move: Move) -> tuple[Move, ...]:
        return expected_line(position, move, self._reply)


def expected_line(
    position: Position, move: Move, reply: Callable[[Position], Move]
) -> tuple[Move, ...]:
    """`move` and the replies to it, up to a draw or the end of the game."""
    line = [move]
    while len(line) < _LONGEST_LINE and not (line[-1].kind == "end" and any(position.draws_due())):
        position = position.after(line[-1])
        if position.is_over:
            break
        line.append(reply(position))
    return tuple(line)


def _sensible(position: Position, ranked: list[tuple[Move, float]]) -> list[tuple[Move, float]]:
    """Put last a potion that ends the game as a loss, however little a search saw of it."""

    def loses_at_once(move: Move) -> bool:
        if move.kind != "brew":
            return False
        after = position.after(move)
        return after.is_over and position.mover not in after.winners()

    lost = [move for move, _ in ranked if loses_at_once(move)]
    return [pair for pair in ranked if pair[0] not in lost] + [(move, 0.0) for move in lost]

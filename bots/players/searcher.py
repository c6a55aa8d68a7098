"""What the searching bots share: reports of what they think."""

import functools
from collections.abc import Callable, Iterator

import numpy as np

from bots.players.compiled import CompiledBot
from bots.search.listing import complete_ranking, list_outcomes
from bots.search.player import NO_MOVE, RANK, RANK_ALL, REPLY, WIN, Ranking
from potion_ai.engine.legal import MAX_MOVES
from potion_ai.internal import engine_code, engine_rules, engine_state
from potion_ai.moves import Candidate, Move, move_of
from potion_ai.position import Position

_LONGEST_LINE = 8

Ranked = list[tuple[Move, float]]


class Searcher(CompiledBot):
    """A bot that searches, by the heuristic, the network or somebody's own evaluator."""

    @property
    def work(self) -> int:
        """The positions that the last search visited; in plain MCTS, its simulations."""
        return int(self._search["work"])

    def candidates(self, position: Position) -> list[Candidate]:
        if position.is_over:
            return []
        with self._lock:
            ranked = self.rank(position, every_move=True)
            if win := self._win_at_once(position):
                ranked = [(win, 1.0), *(pair for pair in ranked if pair[0] != win)]
            reply = functools.cache(self._reply)
            return [
                Candidate(move, value, self._error_of(move), expected_line(position, move, reply))
                for move, value in completed(position, ranked)
            ]

    def thought_of(self, position: Position, move: Move) -> Candidate:
        """What it made of the move that it has just chosen. Asking changes none of its play."""
        dice = self._search["chance"].copy()
        ranking = self._player["ranking"]
        ranked = dict(
            zip(ranking["moves"][: ranking["size"]].tolist(), ranking["values"], strict=False)
        )
        if engine_code(move) in ranked:
            value = float(ranked[engine_code(move)])
        else:  # it saw no need for a search
            self._do(WIN, position)
            value = float(ranking["values"][0])
        line = expected_line(position, move, self._reply)
        self._search["chance"] = dice
        return Candidate(move, min(max(value, 0.0), 1.0), line=line)

    def rank(self, position: Position, *, every_move: bool = False) -> Ranked:
        """The distinct moves with their values, best first; with `every_move`, no mere bounds."""
        self._do(RANK_ALL if every_move else RANK, position)
        moves, values = columns_of(self._player["ranking"])
        return [
            (move, min(max(value, 0.0), 1.0)) for move, value in zip(moves, values, strict=True)
        ]

    def _error_of(self, move: Move) -> float:
        """The standard error of a move's value in the last ranking, where that is measured."""
        return 0.0

    def _reply(self, position: Position) -> Move:
        """The move expected in a position that the last search passed through."""
        return move_of(self._do(REPLY, position))

    def _win_at_once(self, position: Position) -> Move | None:
        move = self._do(WIN, position)
        return None if move == NO_MOVE else move_of(move)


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


def outcomes_of(position: Position) -> dict[int, int]:
    """By each legal move's number, in order, a key that takes to one position share."""
    listing = np.empty(2 * MAX_MOVES, np.int64)
    words = listing[
        : 2 * list_outcomes(engine_state(position), engine_rules(position.rules), listing)
    ].tolist()
    return dict(zip(words[::2], words[1::2], strict=True))


def completed(position: Position, ranked: Ranked) -> Ranked:
    """Every legal move, from a ranking of the distinct ones. A losing last potion comes last."""
    ranking = Ranking.new(size=len(ranked))
    ranking["moves"][: len(ranked)] = [engine_code(move) for move, _ in ranked]
    ranking["values"][: len(ranked)] = [value for _, value in ranked]
    complete_ranking(engine_state(position), engine_rules(position.rules), ranking)
    return list(zip(*columns_of(ranking), strict=True))


def columns_of(ranking: Ranking) -> tuple[Iterator[Move], list[float]]:
    size = ranking["size"]
    return map(move_of, ranking["moves"][:size].tolist()), ranking["values"][:size].tolist()

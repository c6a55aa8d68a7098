"""The base class of the searching bots, which can rank moves and report expected lines."""

import functools
from collections.abc import Callable, Iterator

import numpy as np

from bots.players.compiled import CompiledBot
from bots.search.listing import expand_ranking_entry, list_move_keys
from bots.search.player import NO_MOVE, RANK, RANK_ALL, REPLY, WIN, Ranking
from potion_ai.engine.legal import MAX_MOVES
from potion_ai.internal import engine_code, engine_rules, engine_state
from potion_ai.moves import Candidate, Move, move_of
from potion_ai.position import Position

_LONGEST_LINE = 8

Ranked = list[tuple[Move, float]]


class Searcher(CompiledBot):
    """A bot that searches with the heuristic, the network or a custom evaluator."""

    @property
    def work(self) -> int:
        """The positions that the last search visited; in plain MCTS, its simulations."""
        return int(self.search["work"])

    def candidates(self, position: Position) -> list[Candidate]:
        if position.is_over:
            return []
        with self.lock:
            ranked = self.rank(position, every_move=True)
            if win := self._win_at_once(position):
                ranked = [(win, 1.0), *(pair for pair in ranked if pair[0] != win)]
            reply = functools.cache(self._reply)
            return [
                Candidate(move, value, self._error_of(move), expected_line(position, move, reply))
                for move, value in with_equal_moves(position, ranked)
            ]

    def report_choice(self, position: Position, move: Move) -> Candidate:
        """The value and line of the move just chosen. Calling this does not affect later moves."""
        random_state = self.search["chance"].copy()
        ranking = self._player["ranking"]
        ranked = dict(zip(*moves_and_values(ranking), strict=True))
        if move in ranked:
            value = ranked[move]
        else:  # the move was obvious, so no search ran
            self.run_task(WIN, position)
            value = float(ranking["values"][0])
        line = expected_line(position, move, self._reply)
        self.search["chance"] = random_state
        return Candidate(move, min(max(value, 0.0), 1.0), line=line)

    def rank(self, position: Position, *, every_move: bool = False) -> Ranked:
        """The distinct moves and their values, best first.

        Without `every_move`, the values of the worse moves may be only upper bounds.
        """
        self.run_task(RANK_ALL if every_move else RANK, position)
        moves, values = moves_and_values(self._player["ranking"])
        return [
            (move, min(max(value, 0.0), 1.0)) for move, value in zip(moves, values, strict=True)
        ]

    def _error_of(self, move: Move) -> float:
        """The standard error of a move's value in the last ranking, where that is measured."""
        return 0.0

    def _reply(self, position: Position) -> Move:
        """The move expected in a position that the last search passed through."""
        return move_of(self.run_task(REPLY, position))

    def _win_at_once(self, position: Position) -> Move | None:
        move = self.run_task(WIN, position)
        return None if move == NO_MOVE else move_of(move)


def expected_line(
    position: Position, move: Move, reply: Callable[[Position], Move], longest: int = _LONGEST_LINE
) -> tuple[Move, ...]:
    """`move` and the replies to it, up to a draw or the end of the game."""
    line = [move]
    while len(line) < longest and not (line[-1].kind == "end" and any(position.draws_due())):
        position = position.after(line[-1])
        if position.is_over:
            break
        line.append(reply(position))
    return tuple(line)


def move_keys(position: Position) -> dict[int, int]:
    """A key for each legal move's code. Moves that reach the same position share a key."""
    listing = np.empty(2 * MAX_MOVES, np.int64)
    size = list_move_keys(engine_state(position), engine_rules(position.rules), listing)
    words = listing[: 2 * size].tolist()
    return dict(zip(words[::2], words[1::2], strict=True))


def with_equal_moves(position: Position, ranked: Ranked) -> Ranked:
    """Expand a ranking of the distinct moves to every legal move, as `expand_ranking` does."""
    ranking = Ranking.new(size=len(ranked))
    ranking["moves"][: len(ranked)] = [engine_code(move) for move, _ in ranked]
    ranking["values"][: len(ranked)] = [value for _, value in ranked]
    expand_ranking_entry(engine_state(position), engine_rules(position.rules), ranking)
    return list(zip(*moves_and_values(ranking), strict=True))


def moves_and_values(ranking: Ranking) -> tuple[Iterator[Move], list[float]]:
    size = ranking["size"]
    return map(move_of, ranking["moves"][:size].tolist()), ranking["values"][:size].tolist()

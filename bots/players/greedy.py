"""The bot that plays the best whole turn, and looks no further."""

import functools
from itertools import repeat

from bots.players.searcher import Searcher, expected_line, moves_and_values
from bots.search.context import BREW_ORDERS, UNLIMITED, start_budget
from bots.search.listing import expand_ranking
from bots.search.player import NO_MOVE, RANK, RANK_ALL, WIN, Player, best_turn_now, rank_turns
from potion_ai.engine.compiler.jit import long_entry
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.state import TAKE
from potion_ai.engine.turn import brewable
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position

_LIST = -1  # a task that only this bot has: fill the ranking with every legal move


@long_entry
def greedy_entry(player: Player) -> int:
    state, task = player.position, player.task
    if task == RANK or task == RANK_ALL or task == _LIST:  # noqa: SIM109
        start_budget(player.search, UNLIMITED, UNLIMITED)
        if task == _LIST:
            player.search.orders = BREW_ORDERS  # so that it finds every win that `choose` would
        rank_turns(player)
        if task == _LIST:
            expand_ranking(state, player.search.rules, player.ranking)
        return player.ranking.moves[0]
    if task != WIN and state.phase != TAKE and not brewable(state, player.search.rules):
        player.ranking.size = 0
        return END_MOVE
    move, value = best_turn_now(player)
    return NO_MOVE if task == WIN and value != 1 else move


class Greedy(Searcher):
    def __init__(self, seed: int) -> None:
        super().__init__(greedy_entry)
        self._hook, self._ranking = self.search["evaluation"]["hook"], self._player["ranking"]
        self.new_game(seed)

    def seeds_from(self, seed: int) -> tuple[int, int]:
        return 0, 0  # its moves do not depend on random numbers

    def candidates(self, position: Position) -> list[Candidate]:
        """Rank the moves. A line costs more searches, so it is only computed when it is read."""
        if self._hook["entry"] or position.is_over:
            return super().candidates(position)
        line = functools.partial(_line_of, position)
        with self.lock:
            self.run_task(_LIST, position)
            return list(map(Candidate, *moves_and_values(self._ranking), repeat(0.0), repeat(line)))


def _line_of(position: Position, move: Move) -> tuple[Move, ...]:
    return expected_line(position, move, _reply_in)


@functools.lru_cache(maxsize=128)  # the lines of one position often meet
def _reply_in(position: Position) -> Move:
    finder = _line_finder()
    with finder.lock:
        return finder._reply(position)


@functools.cache
def _line_finder() -> Greedy:
    return Greedy(0)

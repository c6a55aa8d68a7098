"""The bot that plays the best whole turn, and looks no further."""

import functools
from itertools import repeat

from bots.players.searcher import Searcher, columns_of, expected_line
from bots.search.context import BREW_ORDERS, UNLIMITED, begin
from bots.search.listing import complete
from bots.search.player import NO_MOVE, RANK, RANK_ALL, WIN, Player, best_turn_now, rank_turns
from potion_ai.engine.compiler.jit import long_entry
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.state import TAKE
from potion_ai.engine.turn import brewable
from potion_ai.moves import Candidate, Move
from potion_ai.position import Position

_LIST = -1  # a task of its own: fill the ranking with every legal move


@long_entry
def think_greedily(player: Player) -> int:
    state, task = player.position, player.task
    if task == RANK or task == RANK_ALL or task == _LIST:  # noqa: SIM109
        begin(player.search, UNLIMITED, UNLIMITED)
        if task == _LIST:
            player.search.orders = BREW_ORDERS  # so it sees every win that a choice would
        rank_turns(player)
        if task == _LIST:
            complete(state, player.search.rules, player.ranking)
        return player.ranking.moves[0]
    if task != WIN and state.phase != TAKE and not brewable(state, player.search.rules):
        player.ranking.size = 0
        return END_MOVE
    move, value = best_turn_now(player)
    return NO_MOVE if task == WIN and value != 1 else move


class Greedy(Searcher):
    def __init__(self, seed: int) -> None:
        super().__init__(think_greedily)
        self._plug, self._ranking = self._search["evaluation"]["plug"], self._player["ranking"]
        self.new_game(seed)

    def seeds_from(self, seed: int) -> tuple[int, int]:
        return 0, 0  # it looks past no draw that matters

    def candidates(self, position: Position) -> list[Candidate]:
        """One search. A line costs several more, so a bot of its own works it out if it is read."""
        if self._plug["entry"] or position.is_over:
            return super().candidates(position)
        line = functools.partial(_line_of, position)
        with self._lock:
            self._do(_LIST, position)
            return list(map(Candidate, *columns_of(self._ranking), repeat(0.0), repeat(line)))


def _line_of(position: Position, move: Move) -> tuple[Move, ...]:
    return expected_line(position, move, _reply_in)


@functools.lru_cache(maxsize=128)  # the lines of one position often meet
def _reply_in(position: Position) -> Move:
    reader = _reader()
    with reader._lock:
        return reader._reply(position)


@functools.cache
def _reader() -> Greedy:
    return Greedy(0)

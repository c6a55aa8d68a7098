"""The bot that plays the best whole turn, and looks no further."""

import functools
from collections.abc import Callable

from bots.players.searcher import Searcher, expected_line
from bots.search.context import UNLIMITED, begin
from bots.search.player import NO_MOVE, RANK, RANK_ALL, WIN, Player, best_turn_now, rank_turns
from potion_ai.engine.compiler.jit import long_entry
from potion_ai.engine.constants import END_MOVE
from potion_ai.engine.state import TAKE
from potion_ai.engine.turn import brewable
from potion_ai.moves import Move
from potion_ai.players import Line
from potion_ai.position import Position


@long_entry
def think_greedily(player: Player) -> int:
    state, task = player.position, player.task
    if task == RANK or task == RANK_ALL:  # noqa: SIM109
        begin(player.search, UNLIMITED, UNLIMITED)
        rank_turns(player)
        return player.ranking.moves[0]
    if task != WIN and state.phase != TAKE and not brewable(state, player.search.rules):
        player.ranking.size = 0
        return END_MOVE
    move, value = best_turn_now(player)
    return NO_MOVE if task == WIN and value != 1 else move


class Greedy(Searcher):
    def __init__(self, seed: int) -> None:
        super().__init__(think_greedily)
        self.new_game(seed)

    def seeds_from(self, seed: int) -> tuple[int, int, int]:
        return 0, 0, 0  # it looks past no draw that matters

    def _lines_from(self, position: Position) -> Callable[[Move], Line]:
        """A line costs several searches, so a bot of its own works it out when it is read."""
        if self._search["evaluation"]["plug"]["entry"]:
            return super()._lines_from(position)
        reader = functools.cache(lambda: Greedy(0))
        return lambda move: lambda: expected_line(position, move, reader()._reply)

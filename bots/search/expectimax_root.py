"""The root of expectimax: iterative deepening."""

from bots.evaluation.keys import state_key
from bots.search.context import start_budget
from bots.search.expectimax import HIGHEST, LOWEST, value_of
from bots.search.player import (
    CHOOSE,
    NO_MOVE,
    RANK,
    RANK_ALL,
    REPLY,
    Player,
    best_safe_move,
    best_turn_now,
    insert_sorted,
    obvious_move,
    rank_turns,
)
from bots.search.transpositions import AT_MOST, Table, TableEntry, entry_for
from potion_ai.engine.bits import word
from potion_ai.engine.compiler.addresses import array_at
from potion_ai.engine.compiler.jit import long_entry, routine

MAX_DEPTH = 40

_table_at = array_at(TableEntry)


@long_entry
def expectimax_entry(player: Player) -> int:
    state, rules, task = player.position, player.search.rules, player.task
    table = _table_at(player.table, player.table_size)
    if task == REPLY:
        key = state_key(state, rules)
        stored = entry_for(table, key)
        is_known = stored.key == key and stored.bound != AT_MOST and stored.move >= 0
        return word(stored.move) if is_known else best_turn_now(player)[0]
    if task != RANK and task != RANK_ALL:
        move = obvious_move(player)
        if move != NO_MOVE or task != CHOOSE:
            return move
    player.is_table_used = 1
    start_budget(player.search, player.nanoseconds, player.work)
    _deepen(player, table, 2.0 if task == RANK_ALL else player.slack)
    return best_safe_move(state, rules, player.ranking)


@routine
def _deepen(player: Player, table: Table, slack: float) -> None:
    """Rank the choices, one turn deeper each time, until the depth or the budget is reached.

    Values within `slack` of the best are exact for their depth. The others are upper bounds.
    """
    state, search, ranking = player.position, player.search, player.ranking
    estimates = search.estimates
    rank_turns(player)
    search.estimates += search.overdue
    ranking.solved = search.estimates == estimates or ranking.values[0] == 1.0
    while ranking.depth < player.depth and not search.spent:
        if (slack < 1 and (ranking.size == 1 or ranking.solved)) or search.estimates == estimates:
            return
        estimates = search.estimates
        search.horizon = ranking.depth + 1
        for index in range(ranking.size):
            move = ranking.moves[index]
            alpha = ranking.values[0] - slack if index else LOWEST
            value = value_of(state, search, table, move, search.horizon, alpha, HIGHEST)[
                state.mover
            ]
            if search.spent:
                return  # the previous best move was searched first, so the order is valid
            insert_sorted(ranking, index, move, value)
        ranking.depth += 1
        ranking.solved = search.estimates == estimates or ranking.values[0] == 1.0

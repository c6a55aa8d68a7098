"""The root of expectimax: iterative deepening."""

from bots.evaluation.keys import state_key
from bots.search.context import begin
from bots.search.expectimax import HIGHEST, LOWEST, value_of
from bots.search.memory import AT_MOST, Memo, Memory, memo_for
from bots.search.player import (
    CHOOSE,
    NO_MOVE,
    RANK,
    RANK_ALL,
    REPLY,
    Player,
    best_turn_now,
    first_sensible,
    obvious_move,
    rank_turns,
    sort_in,
)
from potion_ai.engine.bits import word
from potion_ai.engine.compiler.addresses import array_at
from potion_ai.engine.compiler.jit import long_entry, routine

MAX_DEPTH = 40

_memos_at = array_at(Memo)


@long_entry
def think_by_expectimax(player: Player) -> int:
    state, rules, task = player.position, player.search.rules, player.task
    memory = _memos_at(player.table, player.table_size)
    if task == REPLY:
        key = state_key(state, rules)
        memo = memo_for(memory, key)
        is_known = memo.key == key and memo.bound != AT_MOST and memo.move >= 0
        return word(memo.move) if is_known else best_turn_now(player)[0]
    if task != RANK and task != RANK_ALL:
        move = obvious_move(player)
        if move != NO_MOVE or task != CHOOSE:
            return move
    player.is_table_used = 1
    begin(player.search, player.nanoseconds, player.work)
    _deepen(player, memory, 2.0 if task == RANK_ALL else player.slack)
    return first_sensible(state, rules, player.ranking)


@routine
def _deepen(player: Player, memory: Memory, slack: float) -> None:
    """Rank the choices, one turn deeper each time, up to the depth or to the end of the budget.

    Values within `slack` of the best are true ones; the others are upper bounds.
    """
    state, search, ranking = player.position, player.search, player.ranking
    guesses = search.guesses
    rank_turns(player)
    search.guesses += search.overdue
    ranking.solved = search.guesses == guesses or ranking.values[0] == 1.0
    while ranking.depth < player.depth and not search.spent:
        if (slack < 1 and (ranking.size == 1 or ranking.solved)) or search.guesses == guesses:
            return
        guesses = search.guesses
        search.horizon = ranking.depth + 1
        for index in range(ranking.size):
            move = ranking.moves[index]
            alpha = ranking.values[0] - slack if index else LOWEST
            value = value_of(state, search, memory, move, search.horizon, alpha, HIGHEST)[
                state.mover
            ]
            if search.spent:
                return  # the moves so far include the last best one, so their order stands
            sort_in(ranking, index, move, value)
        ranking.depth += 1
        ranking.solved = search.guesses == guesses or ranking.values[0] == 1.0

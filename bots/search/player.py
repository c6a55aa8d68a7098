"""A built-in bot as compiled code sees it, and the steps that all kinds of bot share.

Each kind has one entry, which takes a `Player` and performs its `task` in its `position`.
"""

from bots.search.choices import list_choices
from bots.search.context import BREW_ORDERS, OVERTIME_PARTS, UNLIMITED, Search, start_budget
from bots.search.tree import Tree
from bots.search.turns import best_turn, prefetch_turns, turn_value
from potion_ai.engine.bits import word
from potion_ai.engine.compiler.addresses import call_at, clear, record_at
from potion_ai.engine.compiler.jit import entry, kernel, long_entry, routine
from potion_ai.engine.compiler.structs import Struct, clone, field
from potion_ai.engine.constants import BREW_MOVE, END_MOVE
from potion_ai.engine.legal import MAX_MOVES, list_moves, local_moves
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import OVER, State
from potion_ai.engine.turn import brew, leaders

CHOOSE = 0  # return a move
RANK = 1  # search, and fill the ranking
RANK_ALL = 2  # the same, with exact values instead of bounds for all moves
OBVIOUS = 3  # return the only move or a win in this turn, or else NO_MOVE
WIN = 4  # return a win in this turn, or NO_MOVE
REPLY = 5  # return the move that the last search expects here

NO_MOVE = -1


class Ranking(Struct):
    """The root's choices, best first."""

    size: int = field("i8")
    depth: int = field("i8")  # the deepest search that was finished
    solved: int = field("i8")
    moves: list[int] = field("i8", MAX_MOVES)
    values: list[float] = field("f8", MAX_MOVES)


class Player(Struct):
    search: Search = field(Search.dtype)  # first, so that the network starts on a cache line
    position: State = field(State.dtype)
    task: int = field("i8")
    entry: int = field("i8")  # the address of the entry for this kind of bot
    nanoseconds: int = field("i8")  # this and the next three are the limits for one decision
    work: int = field("i8")
    depth: int = field("i8")
    sims: int = field("i8")
    slack: float = field("f8")  # moves this close to the best get exact values, not bounds
    care: float = field("f8")  # the share of decisions that a novice leaves to its helper
    helper: int = field("i8")  # the address of another player that this one asks, or 0
    policy: int = field("i8")  # the address of a clone's model
    table: int = field("i8")  # the address of the MCTS nodes or the transposition table
    table_size: int = field("i8")
    table_bytes: int = field("i8")
    is_table_used: int = field("i8")
    edges: int = field("i8")
    edges_size: int = field("i8")
    tree: Tree = field(Tree.dtype)
    ranking: Ranking = field(Ranking.dtype)


player_at = record_at(Player)


@routine
def new_game(player: Player, search_seed: int, card_seed: int) -> None:
    """Reset a player to the state of a newly built one."""
    _restart(player, search_seed, card_seed)
    if player.helper:
        _restart(player_at(player.helper), search_seed, card_seed)


@kernel
def _restart(player: Player, search_seed: int, card_seed: int) -> None:
    search = player.search
    search.seed = search.chance.marble_stream = search_seed
    search.chance.card_stream, search.chance.scripted = card_seed, 0
    player.tree.surprise = player.tree.is_watching = 0
    clear_search(player)


@kernel
def clear_search(player: Player) -> None:
    if player.is_table_used:
        clear(player.table, player.table_bytes)
    player.is_table_used = player.tree.nodes_used = player.tree.edges_used = 0


@routine
def best_turn_now(player: Player) -> tuple[int, float]:
    """Return the best whole turn's first move and value. The ranking also gets the value."""
    search, budget = player.search, player.nanoseconds
    start_budget(search, budget if budget == UNLIMITED else budget // OVERTIME_PARTS, UNLIMITED)
    search.orders = BREW_ORDERS
    prefetch_turns(player.position, search)
    value = best_turn(player.position, search)[player.position.mover]
    player.ranking.size, player.ranking.values[0] = 0, value
    return search.best_move, value


@routine
def obvious_move(player: Player) -> int:
    """Return a move that wins this turn, or the only move unless the task is WIN, or NO_MOVE."""
    if player.task != WIN:
        listed = local_moves()
        list_moves(player.position, player.search.rules, listed)
        if listed.size == 1:
            player.ranking.size = 0
            return word(listed.moves[0])
    move, value = best_turn_now(player)
    return move if value == 1 else NO_MOVE


@routine
def rank_turns(player: Player) -> None:
    """Rank the choices by their best whole turn."""
    state, search, ranking = player.position, player.search, player.ranking
    listed = local_moves()
    list_choices(state, search.rules, listed)
    prefetch_turns(state, search)
    ranking.size, ranking.depth = listed.size, 1
    for index in range(listed.size):
        move = listed.moves[index]
        insert_sorted(ranking, index, move, turn_value(state, search, move)[state.mover])


@kernel
def insert_sorted(ranking: Ranking, index: int, move: int, value: float) -> None:
    """Insert a move among the first `index` moves, after those of equal value."""
    while index > 0 and ranking.values[index - 1] < value:
        ranking.moves[index] = ranking.moves[index - 1]
        ranking.values[index] = ranking.values[index - 1]
        index -= 1
    ranking.moves[index], ranking.values[index] = move, value


@routine
def best_safe_move(state: State, rules: PackedRules, ranking: Ranking) -> int:
    """The best ranked move that does not lose at once, which a short search may overlook."""
    for index in range(ranking.size):
        if not loses_at_once(state, rules, ranking.moves[index]):
            return ranking.moves[index]
    return END_MOVE


@kernel
def loses_at_once(state: State, rules: PackedRules, move: int) -> bool:
    if not BREW_MOVE <= move < END_MOVE:
        return False
    after = clone(state)
    brew(after, rules, move - BREW_MOVE)
    return after.phase == OVER and leaders(after, rules) >> state.mover & 1 == 0


# Python passes a player by address, because Numba takes longer to unpack this large record than a
# quick bot takes to move.


@entry
def start_game(address: int, search_seed: int, card_seed: int) -> None:
    new_game(player_at(address), search_seed, card_seed)


@entry
def ask(address: int) -> int:
    player = player_at(address)
    return call_at(player.entry, player)


@long_entry
def ask_without_gil(address: int) -> int:
    player = player_at(address)
    return call_at(player.entry, player)

"""A built-in bot as compiled code sees it, and the steps that all kinds share.

Each kind has one entry, which takes a `Player` and does its `task` in its `position`.
"""

from bots.search.choices import list_choices
from bots.search.context import BREW_ORDERS, OVERTIME_PARTS, UNLIMITED, Search, begin
from bots.search.tree import Tree
from bots.search.turns import best_turn, collect_turns, turn_value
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
RANK_ALL = 2  # the same, with true values for all moves and not only bounds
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
    entry: int = field("i8")  # the address of its kind's entry
    nanoseconds: int = field("i8")  # its budgets for one decision
    work: int = field("i8")
    depth: int = field("i8")
    sims: int = field("i8")
    slack: float = field("f8")  # values this close to the best are true ones
    care: float = field("f8")
    helper: int = field("i8")  # the address of a player whom it consults
    table: int = field("i8")  # the address of its nodes or memos, which a new game clears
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
    """Make a player what it would be if it were built anew."""
    _restart(player, search_seed, card_seed)
    if player.helper:
        _restart(player_at(player.helper), search_seed, card_seed)


@kernel
def _restart(player: Player, search_seed: int, card_seed: int) -> None:
    search = player.search
    search.seed = search.chance.marble_stream = search_seed
    search.chance.card_stream, search.chance.scripted = card_seed, 0
    forget(player)


@kernel
def forget(player: Player) -> None:
    if player.is_table_used:
        clear(player.table, player.table_bytes)
    player.is_table_used = player.tree.nodes_used = player.tree.edges_used = 0


@routine
def best_turn_now(player: Player) -> tuple[int, float]:
    """The first move of the best whole turn, and its value, which is also left in the ranking."""
    search, budget = player.search, player.nanoseconds
    begin(search, budget if budget == UNLIMITED else budget // OVERTIME_PARTS, UNLIMITED)
    search.orders = BREW_ORDERS
    collect_turns(player.position, search)
    value = best_turn(player.position, search)[player.position.mover]
    player.ranking.size, player.ranking.values[0] = 0, value
    return search.best_move, value


@routine
def obvious_move(player: Player) -> int:
    """For the tasks CHOOSE, OBVIOUS and WIN."""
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
    collect_turns(state, search)
    ranking.size, ranking.depth = listed.size, 1
    for index in range(listed.size):
        move = listed.moves[index]
        sort_in(ranking, index, move, turn_value(state, search, move)[state.mover])


@kernel
def sort_in(ranking: Ranking, index: int, move: int, value: float) -> None:
    """Sort a move in among the first `index`; of equals, the earlier stays ahead."""
    while index > 0 and ranking.values[index - 1] < value:
        ranking.moves[index] = ranking.moves[index - 1]
        ranking.values[index] = ranking.values[index - 1]
        index -= 1
    ranking.moves[index], ranking.values[index] = move, value


@routine
def first_sensible(state: State, rules: PackedRules, ranking: Ranking) -> int:
    """The best move that is no losing last potion, however little a search saw of that."""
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


# Python names a player by its address: Numba takes longer to unpack so large a record than a
# quick bot takes to choose.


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

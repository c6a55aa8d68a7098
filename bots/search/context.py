"""The state that every search carries: the rules, the evaluation, the settings and the budget."""

import sys
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from bots.evaluation.static_eval import StaticEval
from potion_ai.engine.bits import fold
from potion_ai.engine.chance import Chance, seed_chance
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, field
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import State

UNLIMITED = 1 << 62
OVERTIME_PARTS = 4  # a search may overrun by 1/4 of its time to value every move once
# The most brew orders that are tried in one turn. Without a limit, a large hand with many potions
# left could take years. The current turn gets enough for any three cards out of ten, and later
# turns get fewer.
BREW_ORDERS, BREW_ORDERS_AHEAD = 1000, 120
# This many positions are always searched, so that a stalled machine cuts no ordinary turn short.
_ORDINARY_TURN = 64


class Search(Struct):
    evaluation: StaticEval = field(StaticEval.dtype)
    rules: PackedRules = field(PackedRules.dtype)
    chance: Chance = field(Chance.dtype)
    seed: int = field("i8")
    samples: int = field("i8")  # draws tried at a chance node that has more
    margin: float = field("f8")  # moves that look this much worse than the best are left out
    orders: int = field("i8")  # the most brew orders tried in one turn
    exhaustive: int = field("i8")  # turns pruning off, as a reference for tests
    horizon: int = field("i8")  # the depth of the search at its root
    deadline: int = field("i8")  # on the clock of `time.perf_counter_ns`
    hard_deadline: int = field("i8")  # after this, even the search of the current turn stops
    work_limit: int = field("i8")
    stopped: int = field("i8")  # set from another thread
    work: int = field("i8")  # positions visited
    next_clock_check: int = field("i8")  # the value of `work` at which to read the clock
    spent: int = field("i8")  # the budget has run out, so returned values are invalid
    overdue: int = field("i8")  # the hard deadline has passed
    estimates: int = field("i8")  # counts inexact values; a subtree that adds none is solved
    best_move: int = field("i8")  # of the node that returned last


def _type_now(typing_context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        word = ir.IntType(64)
        if sys.version_info < (3, 13):
            kind, name = ir.FunctionType(word, []), "_PyTime_GetPerfCounter"
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [])
        result = cgutils.alloca_once(builder, word)
        kind, name = ir.FunctionType(ir.IntType(32), [result.type]), "PyTime_PerfCounterRaw"
        builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [result])
        return builder.load(result)

    return types.int64(), generate


# Python's own clock, which needs no GIL and exists on every system.
now = cast(Callable[[], int], intrinsic(_type_now))


@kernel
def start_budget(search: Search, nanoseconds: int, work: int) -> None:
    """Start the budget of one decision."""
    search.deadline = search.hard_deadline = UNLIMITED
    if nanoseconds != UNLIMITED:
        search.deadline = now() + nanoseconds
        search.hard_deadline = search.deadline + nanoseconds // OVERTIME_PARTS
    search.work_limit, search.orders = work, BREW_ORDERS_AHEAD
    search.work = search.next_clock_check = search.spent = search.overdue = 0


@kernel
def count_position(search: Search) -> bool:
    """Count one visited position, and return whether the budget has run out."""
    search.work += 1
    if search.work >= search.next_clock_check:
        search.next_clock_check = search.work + (128 if search.hard_deadline == UNLIMITED else 16)
        time = now()
        if search.work >= _ORDINARY_TURN and (search.stopped or time >= search.hard_deadline):
            search.overdue = 1
        if search.stopped or search.work >= search.work_limit or time >= search.deadline:
            search.spent = 1
    return search.spent != 0


@kernel
def use_sample(search: Search, state: State, number: int) -> None:
    """Seed `search.chance` with the search's own sample `number`, unrelated to the real draws.

    Moves that leave the same bag get the same samples, so luck cancels when they are compared.
    """
    use_shared_sample(search, state.bag, number)


@kernel
def use_shared_sample(search: Search, series: int, number: int) -> None:
    """Like `use_sample`, but all positions that pass the same `series` get the same samples."""
    seed = fold(search.seed ^ series, 0x4B33A62ED433D4A3)
    seed = fold(seed ^ number, 0x2D358DCCAA6C78A5)
    seed_chance(search.chance, seed, ~seed)

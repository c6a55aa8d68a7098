"""What every search carries along: the rules, an evaluation, its settings and its budget."""

import sys
from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from bots.evaluation.evaluate import Evaluation
from potion_ai.engine.bits import fold
from potion_ai.engine.chance import Chance, seed_chance
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, field
from potion_ai.engine.packed_rules import PackedRules
from potion_ai.engine.state import State

UNLIMITED = 1 << 62
OVERTIME_PARTS = 4  # one such part of a budget is added for finishing a first look at every move
# Orders of brews followed in one turn: big hands with many potions to go would otherwise take
# years. The turn in hand gets enough for any three cards out of ten, and turns ahead get fewer.
BREW_ORDERS, BREW_ORDERS_AHEAD = 1000, 120
# Positions that are always searched, so that a machine that stalls cuts no ordinary turn short.
_ORDINARY_TURN = 64


class Search(Struct):
    evaluation: Evaluation = field(Evaluation.dtype)
    rules: PackedRules = field(PackedRules.dtype)
    chance: Chance = field(Chance.dtype)
    seed: int = field("i8")
    samples: int = field("i8")  # draws tried at a chance node that has more
    margin: float = field("f8")  # moves that look this much worse than the best are left out
    orders: int = field("i8")  # of brews, followed in one turn
    exhaustive: int = field("i8")  # prune nothing: the reference that pruning is tested against
    horizon: int = field("i8")  # the depth of the search at its root
    deadline: int = field("i8")  # on the clock of `time.perf_counter_ns`
    cutoff: int = field("i8")  # from then on, even the turn in hand is left half searched
    work_limit: int = field("i8")
    stopped: int = field("i8")  # set from another thread
    work: int = field("i8")  # positions visited
    next_look: int = field("i8")  # the work at which to look at the clock again
    spent: int = field("i8")  # the budget has run out, so values mean nothing any more
    overdue: int = field("i8")  # the cutoff has passed
    guesses: int = field("i8")  # estimates and samples used; none in a subtree makes it exact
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
def begin(search: Search, nanoseconds: int, work: int) -> None:
    """Start the budget of one decision."""
    search.deadline = search.cutoff = UNLIMITED
    if nanoseconds != UNLIMITED:
        search.deadline = now() + nanoseconds
        search.cutoff = search.deadline + nanoseconds // OVERTIME_PARTS
    search.work_limit, search.orders = work, BREW_ORDERS_AHEAD
    search.work = search.next_look = search.spent = search.overdue = 0


@kernel
def spend(search: Search) -> bool:
    """Count one position, and tell whether the budget has run out."""
    search.work += 1
    if search.work >= search.next_look:
        search.next_look = search.work + (128 if search.cutoff == UNLIMITED else 16)
        time = now()
        if search.work >= _ORDINARY_TURN and (search.stopped or time >= search.cutoff):
            search.overdue = 1
        if search.stopped or search.work >= search.work_limit or time >= search.deadline:
            search.spent = 1
    return search.spent != 0


@kernel
def use_sample(search: Search, state: State, number: int) -> None:
    """Set `search.chance` to one of the search's own imagined futures.

    Moves that leave the same bag meet the same samples, so luck cancels when they are compared.
    """
    use_future(search, state.bag, number)


@kernel
def use_future(search: Search, series: int, number: int) -> None:
    future = fold(search.seed ^ series, 0x4B33A62ED433D4A3)
    future = fold(future ^ number, 0x2D358DCCAA6C78A5)
    seed_chance(search.chance, future, ~future)

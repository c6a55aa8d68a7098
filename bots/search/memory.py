"""The transposition table of expectimax."""

from typing import TYPE_CHECKING, Any

from bots.evaluation.values import Values
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, array_of, field

EXACT, AT_LEAST, AT_MOST = range(3)
SOLVED = 127  # the depth of a value that rests on no estimate


class Memo(Struct):
    key: int = field("i8")
    values: list[float] = field("f8", 4)
    move: int = field("i4")
    depth: int = field("i2")
    bound: int = field("i2")  # how the mover's true value stands to the stored one


if TYPE_CHECKING:
    Memory = Any
else:
    Memory = array_of(Memo)  # its length is a power of two


@kernel
def memo_for(memory: Memory, key: int) -> Memo:
    memo: Memo = memory[key >> 8 & len(memory) - 1]
    return memo


@kernel
def settles(memo: Memo, mover: int, depth: int, alpha: float, beta: float) -> bool:
    """Whether a memo of this position makes a search of it needless."""
    if memo.depth < depth:
        return False
    if memo.bound == AT_LEAST:
        return memo.values[mover] >= beta
    return memo.bound == EXACT or memo.values[mover] <= alpha


@kernel
def stored_values(memo: Memo) -> Values:
    return memo.values[0], memo.values[1], memo.values[2], memo.values[3]


@kernel
def remember(memo: Memo, key: int, values: Values, move: int, depth: int, bound: int) -> None:
    memo.key, memo.move, memo.depth, memo.bound = key, move, depth, bound
    memo.values[0], memo.values[1], memo.values[2], memo.values[3] = values

"""The transposition table of expectimax."""

from typing import TYPE_CHECKING, Any

from bots.evaluation.values import Values
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, array_of, field

EXACT, AT_LEAST, AT_MOST = range(3)
SOLVED = 127  # the depth stored for an exact value, which uses no estimate


class TableEntry(Struct):
    key: int = field("i8")
    values: list[float] = field("f8", 4)
    move: int = field("i4")
    depth: int = field("i2")
    bound: int = field("i2")  # EXACT, AT_LEAST or AT_MOST, for the mover's value


if TYPE_CHECKING:
    Table = Any
else:
    Table = array_of(TableEntry)  # its length is a power of two


@kernel
def entry_for(table: Table, key: int) -> TableEntry:
    stored: TableEntry = table[key >> 8 & len(table) - 1]
    return stored


@kernel
def allows_cutoff(stored: TableEntry, mover: int, depth: int, alpha: float, beta: float) -> bool:
    """True if the stored result makes a search of this position unnecessary."""
    if stored.depth < depth:
        return False
    if stored.bound == AT_LEAST:
        return stored.values[mover] >= beta
    return stored.bound == EXACT or stored.values[mover] <= alpha


@kernel
def stored_values(stored: TableEntry) -> Values:
    return stored.values[0], stored.values[1], stored.values[2], stored.values[3]


@kernel
def store_result(
    stored: TableEntry, key: int, values: Values, move: int, depth: int, bound: int
) -> None:
    stored.key, stored.move, stored.depth, stored.bound = key, move, depth, bound
    stored.values[0], stored.values[1], stored.values[2], stored.values[3] = values

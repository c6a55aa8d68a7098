"""Arithmetic on all five colours at once, in words that have a 12-bit lane for each colour.

Every lane of an argument must be below 2048, as in a heap of marbles.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from bots.evaluation import vectors
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.marbles import LANE, LANE_MASK, ONE_OF_EACH, lacking

Lanes = int


@kernel
def above(lanes: Lanes, limit: int) -> Lanes:
    """1 for each colour that exceeds `limit`, which is from -1 to 2047, and 0 for the others."""
    return lanes + (2047 - limit) * ONE_OF_EACH >> LANE - 1 & ONE_OF_EACH


@kernel
def capped(lanes: Lanes, limit: int) -> Lanes:
    return lanes - lacking(lanes, limit * ONE_OF_EACH)


@kernel
def larger(first: Lanes, second: Lanes) -> Lanes:
    return first + lacking(second, first)


def _type_add_lanes(typing_context: Any, sums: Any, lanes: Any, weight: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(sums)(context, builder, args[0]).data
        shifts = ir.VectorType(vectors.I64, 8)([min(LANE * n, 63) for n in range(8)])
        amounts = builder.lshr(vectors.repeat(builder, args[1], 8), shifts)
        amounts = builder.trunc(amounts, vectors.like(amounts, vectors.I32))
        amounts = builder.and_(amounts, amounts.type(LANE_MASK))
        amounts = builder.sitofp(amounts, vectors.like(amounts, vectors.FLOAT))
        terms = builder.fmul(amounts, vectors.repeat(builder, args[2], 8))
        vectors.store(builder, builder.fadd(vectors.load(builder, array, 8), terms), array)
        return context.get_dummy_value()

    return types.none(sums, types.int64, types.float32), generate


# add_lanes(sums, lanes, weight): add each lane, times `weight`, to an array of eight floats.
# The word's top four bits count as a sixth lane.
add_lanes = cast(Callable[[Any, Lanes, float], None], intrinsic(_type_add_lanes))

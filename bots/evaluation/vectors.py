"""Helpers that write LLVM vector code, which Numba has no words for.

Integer sums are exact. Floats are added in a fixed order and never fused with a multiplication.
So every processor gets the same bits, whatever the width of its vectors.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

I8, I16, I32, I64, FLOAT = *map(ir.IntType, (8, 16, 32, 64)), ir.FloatType()

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
# The number of 32-bit sums that a loop can keep in registers.
_MOST_SUMS = 320 if "+avx512bw" in _FEATURES else 96
# The x86 instructions that multiply pairs, each with its number of sums, widest first.
_PAIR_INSTRUCTIONS = [
    (name, lanes)
    for feature, name, lanes in (
        ("+avx512bw", "llvm.x86.avx512.pmaddw.d.512", 16),
        ("+avx2", "llvm.x86.avx2.pmadd.wd", 8),
        ("+sse2", "llvm.x86.sse2.pmadd.wd", 4),
    )
    if feature in _FEATURES
]
_LANES = _PAIR_INSTRUCTIONS[0][1] if _PAIR_INSTRUCTIONS else 4
# For each byte, the indexes of its set bits.
_SET_BITS = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype("u1")


def scratch(builder: Any, kind: Any, count: int) -> Any:
    """Allocate an uninitialised array on the stack."""
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(kind, count))
    space.align = 64
    return builder.bitcast(space, kind.as_pointer())


def offset(builder: Any, array: Any, index: Any) -> Any:
    return builder.gep(array, [I64(index) if isinstance(index, int) else index])


def load(builder: Any, array: Any, count: int, index: Any = 0) -> Any:
    """Read `count` elements of an array as one vector."""
    kind = ir.VectorType(array.type.pointee, count)
    return builder.load(builder.bitcast(offset(builder, array, index), kind.as_pointer()), align=1)


def store(builder: Any, vector: Any, array: Any, index: Any = 0) -> None:
    place = builder.bitcast(offset(builder, array, index), vector.type.as_pointer())
    builder.store(vector, place, align=1)


def select(builder: Any, vector: Any, lanes: Iterable[int]) -> Any:
    """Make a vector of the given lanes of another."""
    order = list(lanes)
    return builder.shuffle_vector(vector, vector, ir.VectorType(I32, len(order))(order))


def repeat(builder: Any, value: Any, count: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(None), value, I32(0))
    return select(builder, single, [0] * count)


def like(vector: Any, kind: Any) -> Any:
    """The type of a vector of the same length, with other elements."""
    return ir.VectorType(kind, vector.type.count)


def is_positive(builder: Any, vector: Any) -> Any:
    compare = builder.fcmp_ordered if vector.type.element == FLOAT else builder.icmp_signed
    return compare(">", vector, vector.type(None))


def rectify(builder: Any, vector: Any) -> Any:
    return builder.select(is_positive(builder, vector), vector, vector.type(None))


def append_rows(builder: Any, rows: Any, size: Any, flags: Any, first: Any) -> None:
    """Append to `rows` the index of each true flag, counted from `first`, without a branch.

    `size` points to the length of `rows`, which needs room for 32 more.
    """
    end, count = builder.load(size), flags.type.count
    group = min(count, 32) if "+avx512vbmi2" in _FEATURES else 8
    bits, start = builder.bitcast(flags, ir.IntType(count)), builder.trunc(first, I16)
    for shift in range(0, count, group):
        some = builder.trunc(builder.lshr(bits, bits.type(shift)), ir.IntType(group))
        base = repeat(builder, builder.add(start, I16(shift)), group)
        store(builder, builder.add(_set_bits(builder, some), base), rows, end)
        end = builder.add(end, builder.ctpop(builder.zext(some, I64)))
    builder.store(end, size)


def _set_bits(builder: Any, bits: Any) -> Any:
    """A vector that starts with the indexes of the set bits."""
    count, module = bits.type.width, builder.module
    kind = ir.VectorType(I16, count)
    if count > 8:
        flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), count))
        signature = ir.FunctionType(kind, [kind, kind, flags.type])
        name = f"llvm.x86.avx512.mask.compress.v{count}i16"
        compress = cgutils.get_or_insert_function(module, signature, name)
        return builder.call(compress, [kind(list(range(count))), kind(None), flags])
    table = module.globals.get("set_bits") or cgutils.global_constant(
        module, "set_bits", cgutils.make_bytearray(_SET_BITS.tobytes())
    )
    index = builder.mul(builder.zext(bits, I64), I64(8))
    return builder.zext(load(builder, builder.bitcast(table, I8.as_pointer()), 8, index), kind)


def add_rows(
    builder: Any,
    sums: Any,
    weights: Any,
    shape: tuple[int, int],
    rows: Any,
    size: Any,
    amounts_of: Callable[[Any], list[Any]],
) -> None:
    """Add the listed rows of `weights`, each times its amounts, to `sums`, which has `shape`.

    `amounts_of(row)` gives one amount for each row of `sums`. If the sums are integers, then each
    weight and each amount is a pair of 16-bit integers, and both products are added.
    """
    height, width = shape
    part = max(n for n in range(16, width + 1, 16) if width % n == 0 and n * height <= _MOST_SUMS)
    kind = ir.VectorType(sums.type.pointee, _LANES)
    columns = range(0, part, _LANES)
    totals = {(n, at): cgutils.alloca_once(builder, kind) for n in range(height) for at in columns}
    with cgutils.for_range_slice(builder, I64(0), I64(width), I64(part)) as (first, _):
        part_sums, part_weights = offset(builder, sums, first), offset(builder, weights, first)
        for (n, at), total in totals.items():
            builder.store(load(builder, part_sums, _LANES, n * width + at), total)
        with cgutils.for_range(builder, builder.load(size)) as loop:
            row = builder.zext(builder.load(offset(builder, rows, loop.index)), I64)
            row_weights = offset(builder, part_weights, builder.mul(row, I64(width)))
            amounts = [repeat(builder, amount, _LANES) for amount in amounts_of(row)]
            for (n, at), total in totals.items():
                factors = load(builder, row_weights, _LANES, at), amounts[n]
                builder.store(_multiply_add(builder, builder.load(total), *factors), total)
        for (n, at), total in totals.items():
            store(builder, builder.load(total), part_sums, n * width + at)


def _multiply_add(builder: Any, total: Any, *factors: Any) -> Any:
    if total.type.element == FLOAT:
        return builder.fadd(total, builder.fmul(*factors))
    halves, wide = (ir.VectorType(kind, 2 * _LANES) for kind in (I16, I32))
    pairs = [builder.bitcast(factor, halves) for factor in factors]
    if _PAIR_INSTRUCTIONS:
        kind, name = ir.FunctionType(total.type, [halves, halves]), _PAIR_INSTRUCTIONS[0][0]
        instruction = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.add(total, builder.call(instruction, pairs))
    products = builder.mul(*(builder.sext(pair, wide) for pair in pairs))
    even, odd = (select(builder, products, range(first, 2 * _LANES, 2)) for first in (0, 1))
    return builder.add(total, builder.add(even, odd))

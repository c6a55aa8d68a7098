"""Bit operations and random numbers on 64-bit words, as single instructions where they exist.

Every word is a signed integer, because Numba turns a mix of signed and unsigned into a float.
Signed overflow is undefined in Numba, so use the wrapping operations where a result may overflow.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from potion_ai.engine.compiler.jit import kernel

_WORD = ir.IntType(64)
_WIDE = ir.IntType(128)


def _unary(emit: Callable[..., Any]) -> Callable[[int], int]:
    def typer(typing_context: Any, value: Any) -> Any:
        return types.int64(types.int64), lambda context, builder, _, args: emit(builder, *args)

    return cast(Callable[[int], int], intrinsic(typer))


def _binary(emit: Callable[..., Any]) -> Callable[[int, int], int]:
    def typer(typing_context: Any, left: Any, right: Any) -> Any:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda context, builder, _, args: emit(builder, *args)

    return cast(Callable[[int, int], int], intrinsic(typer))


def _emit_fold(builder: Any, left: Any, right: Any) -> Any:
    product = builder.mul(builder.zext(left, _WIDE), builder.zext(right, _WIDE))
    high = builder.trunc(builder.lshr(product, _WIDE(64)), _WORD)
    return builder.xor(high, builder.trunc(product, _WORD))


def _emit_deposit(builder: Any, bits: Any, mask: Any) -> Any:
    kind = ir.FunctionType(_WORD, [_WORD, _WORD])
    return builder.call(
        builder.module.declare_intrinsic("llvm.x86.bmi.pdep.64", (), kind), [bits, mask]
    )


word = _unary(lambda builder, value: value)  # widens a constant or a narrow field to 64 bits
count = _unary(lambda builder, bits: builder.ctpop(bits))  # the number of set bits
lowest = _unary(
    lambda builder, bits: builder.cttz(bits, ir.IntType(1)(0))
)  # the lowest bit's index
without_lowest = _unary(lambda builder, bits: builder.and_(bits, builder.sub(bits, _WORD(1))))
wrapping_add = _binary(lambda builder, left, right: builder.add(left, right))
wrapping_times = _binary(lambda builder, left, right: builder.mul(left, right))
fold = _binary(_emit_fold)  # the XOR of the two halves of the 128-bit product
_deposit = _binary(_emit_deposit)


# Whether the processor has the `pdep` instruction, which is part of BMI2.
_HAS_DEPOSIT = "+bmi2" in cpu_target.target_context.codegen().magic_tuple()[2]


@kernel
def nth(bits: int, rank: int) -> int:
    """The index of the set bit that has `rank` set bits below it."""
    if _HAS_DEPOSIT:
        return lowest(_deposit(1 << rank, bits))
    for _ in range(rank):
        bits = without_lowest(bits)
    return lowest(bits)


@kernel
def advance(stream: int) -> int:
    """The next state of a random stream: a counter, stepped by the golden ratio."""
    return wrapping_add(stream, -0x61C8864680B583EB)


@kernel
def noise(stream: int) -> int:
    """64 random bits for a stream's state, by wyrand's multiply-and-fold."""
    return fold(stream, stream ^ -0x18FC812E5F4BD725)


@kernel
def scaled(bits: int, width: int, limit: int) -> int:
    """Turn the lowest `width` random bits into a number from 0 to `limit - 1`."""
    return ((bits & ((1 << width) - 1)) * limit) >> width

"""The value network's inference: a layer shared by the colours, two more, and a logit per seat."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from bots.evaluation.inputs import COLOUR_INPUTS, INPUTS, Features, colour_inputs
from bots.evaluation.values import Values
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, field, local
from potion_ai.engine.marbles import COLOURS
from potion_ai.engine.state import MAX_SEATS

PER_COLOUR, WIDE, NARROW = 64, 128, 32
_MOST_LANES = 64  # floats that fit in the registers of a processor with 256-bit vectors


class Network(Struct):
    weights0: Any = field("f4", COLOUR_INPUTS, PER_COLOUR)
    pooling: Any = field("f4", PER_COLOUR, WIDE)
    weights1: Any = field("f4", INPUTS, WIDE)
    context: Any = field("f4", INPUTS, PER_COLOUR)  # passes the sparse inputs to each colour
    weights2: Any = field("f4", WIDE, NARROW)
    weights3: Any = field("f4", NARROW, MAX_SEATS)
    bias0: Any = field("f4", PER_COLOUR)
    bias1: Any = field("f4", WIDE)
    bias2: Any = field("f4", NARROW)
    bias3: Any = field("f4", MAX_SEATS)


class _Layers(Struct):
    context: Any = field("f4", PER_COLOUR)
    colour: Any = field("f4", PER_COLOUR)
    colours: Any = field("f4", PER_COLOUR)
    wide: list[float] = field("f4", WIDE)
    narrow: list[float] = field("f4", NARROW)
    logits: list[float] = field("f4", MAX_SEATS)
    rows: list[int] = field("i4", WIDE + 1)  # the active units of one layer
    amounts: list[float] = field("f4", WIDE + 1)


_local_layers = local(_Layers)


def _type_layer(
    typing_context: Any, out: Any, bias: Any, weights: Any, rows: Any, amounts: Any, size: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def data(index: int) -> Any:
            return context.make_array(signature.args[index])(context, builder, args[index]).data

        vector = ir.VectorType(ir.FloatType(), min(weights.shape[1], _MOST_LANES))
        lanes, parts = ir.VectorType(ir.IntType(32), vector.count), weights.shape[1] // vector.count
        total, word = cgutils.alloca_once(builder, vector), ir.IntType(64)

        def vector_at(index: int, number: Any) -> Any:
            return builder.gep(builder.bitcast(data(index), vector.as_pointer()), [number])

        for part in map(word, range(parts)):
            builder.store(builder.load(vector_at(1, part), align=4), total)
            with cgutils.for_range(builder, args[5]) as loop:
                amount, row = builder.load(builder.gep(data(4), [loop.index])), loop.index
                if rows == types.none:
                    is_active = builder.fcmp_ordered(">", amount, amount.type(0))
                    amount = builder.select(is_active, amount, amount.type(0))
                else:
                    row = builder.sext(builder.load(builder.gep(data(3), [loop.index])), word)
                broadcast = builder.insert_element(vector(None), amount, ir.IntType(32)(0))
                broadcast = builder.shuffle_vector(broadcast, broadcast, lanes(None))
                number = builder.add(builder.mul(row, word(parts)), part)
                term = builder.fmul(builder.load(vector_at(2, number), align=4), broadcast)
                builder.store(builder.fadd(builder.load(total), term), total)
            builder.store(builder.load(total), vector_at(0, part), align=4)
        return context.get_dummy_value()

    return types.none(out, bias, weights, rows, amounts, types.int64), generate


# _layer(out, bias, weights, rows, amounts, size): out = bias + Σ amounts[i] × weights[rows[i]].
# With no `rows` the amounts are a hidden layer: each has its own row, and is rectified first.
# The sum is one LLVM vector, so that it stays in registers. It is added in a fixed order and never
# fused, so every processor gets the same bits.
_layer = cast(Callable[..., None], intrinsic(_type_layer))


@kernel
def _append_if_active(layers: _Layers, size: int, unit: int, output: float) -> int:
    """List a unit if its output is positive. Skipping the others saves most of the time."""
    layers.rows[size], layers.amounts[size] = unit, output
    return size + (output > 0)


@kernel
def network_logits(network: Network, features: Features, players: int) -> Values:
    """Each seat's strength, in the order of play."""
    layers = _local_layers()
    for unit in range(PER_COLOUR):
        layers.colours[unit] = 0
    rows, amounts, size = features.rows, features.amounts, features.size
    _layer(layers.context, network.bias0, network.context, rows, amounts, size)
    for colour in range(COLOURS):
        inputs = features.colours[colour]
        _layer(
            layers.colour, layers.context, network.weights0, None, inputs, colour_inputs(players)
        )
        for unit in range(PER_COLOUR):
            layers.colours[unit] += max(layers.colour[unit], np.float32(0))
    _layer(layers.wide, network.bias1, network.weights1, rows, amounts, size)
    active, outputs, size = layers.rows, layers.amounts, 0
    for unit in range(PER_COLOUR):
        size = _append_if_active(layers, size, unit, layers.colours[unit])
    _layer(layers.wide, layers.wide, network.pooling, active, outputs, size)
    size = 0
    for unit in range(WIDE):
        size = _append_if_active(layers, size, unit, layers.wide[unit])
    _layer(layers.narrow, network.bias2, network.weights2, active, outputs, size)
    _layer(layers.logits, network.bias3, network.weights3, None, layers.narrow, NARROW)
    logits = layers.logits
    return logits[0] + 0.0, logits[1] + 0.0, logits[2] + 0.0, logits[3] + 0.0

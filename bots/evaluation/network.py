"""The value network's inference: a layer shared by the colours, two more, and a logit per seat.

The layers that read the inputs have 16-bit weights and exact integer sums. So the network keeps the
sums of an earlier position, and adds only the rows of the inputs that differ. The result does not
depend on which position that was. The later layers use floats, and skip units that are not active.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from bots.evaluation import vectors
from bots.evaluation.inputs import (
    BLOCK,
    COLOUR_INPUTS,
    COLOUR_ROOM,
    INPUTS,
    MOST_AMOUNT,
    ROOM,
    Features,
    colour_inputs,
    inputs_used,
    sparse_inputs,
)
from bots.evaluation.outlook import UNIT
from bots.evaluation.values import Values
from bots.evaluation.vectors import FLOAT, I16, I32, I64, like, load, offset, scratch, store
from potion_ai.engine.compiler.jit import kernel
from potion_ai.engine.compiler.structs import Struct, field
from potion_ai.engine.marbles import COLOURS, LANE, LANE_MASK
from potion_ai.engine.state import MAX_SEATS

PER_COLOUR, WIDE, NARROW = 64, 128, 32
# The float arrays that training fits and a weights file holds.
SHAPES = {
    "weights0": (COLOUR_INPUTS, PER_COLOUR),
    "bias0": (PER_COLOUR,),
    "pooling": (PER_COLOUR, WIDE),
    "weights1": (INPUTS, WIDE),
    "bias1": (WIDE,),
    "weights2": (WIDE, NARROW),
    "bias2": (NARROW,),
    "weights3": (NARROW, MAX_SEATS),
    "bias3": (MAX_SEATS,),
    "context": (INPUTS, PER_COLOUR),  # passes the sparse inputs to each colour
}
_UNITS = PER_COLOUR + WIDE  # those that read the sparse inputs
_MOST_WEIGHT, _MOST_SUM = 32_767, 2e9  # the sum leaves room for rounding below 2³¹


class _Accumulator(Struct):
    """The inputs of one position, and their weighted sums."""

    amounts: Any = field("i2", ROOM)
    colours: Any = field("i2", COLOURS, COLOUR_ROOM)
    sums: Any = field("i4", _UNITS)
    colour_sums: Any = field("i4", COLOURS, PER_COLOUR)


class Network(Struct):
    # `context` and `weights1` side by side. Each unit is paired with one of the second half.
    sparse: Any = field("i2", INPUTS, _UNITS // 2, 2)
    weights0: Any = field("i2", COLOUR_INPUTS // 2, PER_COLOUR, 2)  # the inputs are paired
    # By the seat that takes next, since positions with the same such seat differ least.
    accumulators: list[_Accumulator] = field(_Accumulator.dtype, MAX_SEATS)
    pooling: Any = field("f4", PER_COLOUR, WIDE)
    weights2: Any = field("f4", WIDE, NARROW)
    weights3: Any = field("f4", NARROW, MAX_SEATS)
    bias2: Any = field("f4", NARROW)
    bias3: Any = field("f4", MAX_SEATS)


def quantize(layers: Mapping[str, Any], players: int) -> Network:
    """Build a network from float arrays. Each unit gets the finest scale that cannot overflow."""
    sparse = np.hstack([layers["context"], layers["weights1"]], dtype=float)
    by_colour = np.pad(layers["weights0"].astype(float), ((0, 0), (0, WIDE)))
    rows, each = inputs_used(players)
    sparse[rows:] = by_colour[each:] = 0  # the rows of empty seats must not affect the scales
    bias = UNIT * np.hstack([layers["bias0"], layers["bias1"]], dtype=float)
    largest_weight = np.maximum(abs(sparse).max(axis=0), abs(by_colour).max(axis=0))
    largest_sum = MOST_AMOUNT * abs(sparse).sum(axis=0) + LANE_MASK * abs(by_colour).sum(axis=0)
    step = np.maximum(largest_weight / _MOST_WEIGHT, (largest_sum + abs(bias)) / _MOST_SUM)
    step = np.maximum(step, 1e-9)
    # The float layers undo the scales.
    colour_step, wide_step = np.split(step / UNIT, [PER_COLOUR])
    by_colour = np.rint(by_colour / step)[:, :PER_COLOUR]
    network = Network.new(
        sparse=np.rint(sparse / step).reshape(INPUTS, 2, -1).swapaxes(1, 2),
        weights0=by_colour.reshape(-1, 2, PER_COLOUR).swapaxes(1, 2),
        pooling=_without_tiny(layers["pooling"] * colour_step[:, None] / wide_step),
        weights2=_without_tiny(layers["weights2"] * wide_step[:, None]),
        **{name: layers[name] for name in ("weights3", "bias2", "bias3")},
    )
    network["accumulators"]["sums"] = np.rint(bias / step)
    return network


def _without_tiny(weights: Any) -> Any:
    """Processors are slow at subnormal floats."""
    return np.where(abs(weights) < 1e-30, 0, weights)


def _field(builder: Any, record: Any, struct: type[Struct], name: str, kind: Any) -> Any:
    start = cast(Any, struct.dtype.fields)[name][1]
    return cgutils.pointer_add(builder, record, start, kind.as_pointer())


def _empty_list(builder: Any) -> tuple[Any, Any]:
    return scratch(builder, I16, ROOM + BLOCK), cgutils.alloca_once_value(builder, I64(0))


def _exchange(builder: Any, new: Any, old: Any, changes: Any, index: Any) -> Any:
    """Overwrite a block of the `old` inputs. Store the differences, and return them."""
    change = builder.sub(new, load(builder, old, BLOCK, index))
    store(builder, new, old, index)
    store(builder, change, changes, index)
    return change


def _update_sparse(builder: Any, network: Any, kept: Any, features: Any, inputs: Any) -> None:
    new = _field(builder, features, Features, "table", I16)
    old = _field(builder, kept, _Accumulator, "amounts", I16)
    changes, (rows, size) = scratch(builder, I16, ROOM), _empty_list(builder)
    with cgutils.for_range_slice(builder, I64(0), inputs, I64(BLOCK)) as (first, _):
        change = _exchange(builder, load(builder, new, BLOCK, first), old, changes, first)
        differs = builder.icmp_signed("!=", change, change.type(None))
        vectors.append_rows(builder, rows, size, differs, first)

    def amounts_of(row: Any) -> list[Any]:
        """The pairs (change, 0) and (0, change), which each pick one half of the units."""
        change = builder.zext(builder.load(offset(builder, changes, row)), I32)
        return [change, builder.shl(change, I32(16))]

    sums = _field(builder, kept, _Accumulator, "sums", I32)
    weights = _field(builder, network, Network, "sparse", I32)
    vectors.add_rows(builder, sums, weights, (2, _UNITS // 2), rows, size, amounts_of)


def _by_colour(builder: Any, words: Any) -> Iterator[Any]:
    """Split a block of words into a vector of 16-bit numbers for each colour."""
    words = builder.bitcast(words, ir.VectorType(I16, 4 * BLOCK))
    quarters = [vectors.select(builder, words, range(n, 4 * BLOCK, 4)) for n in range(4)]
    for colour in range(COLOURS):
        quarter, shift = divmod(LANE * colour, 16)
        kind = quarters[quarter].type
        lanes = builder.lshr(quarters[quarter], kind(shift))
        if shift + LANE > 16:
            lanes = builder.or_(lanes, builder.shl(quarters[quarter + 1], kind(16 - shift)))
        yield builder.and_(lanes, kind(LANE_MASK))


def _update_colours(builder: Any, network: Any, kept: Any, features: Any, inputs: Any) -> None:
    new = _field(builder, features, Features, "board", I64)
    old = _field(builder, kept, _Accumulator, "colours", I16)
    changes, (rows, size) = scratch(builder, I16, COLOURS * COLOUR_ROOM), _empty_list(builder)
    with cgutils.for_range_slice(builder, I64(0), inputs, I64(BLOCK)) as (first, _):
        any_change = ir.VectorType(I16, BLOCK)(None)
        for colour, lanes in enumerate(_by_colour(builder, load(builder, new, BLOCK, first))):
            index = builder.add(first, I64(colour * COLOUR_ROOM))
            any_change = builder.or_(any_change, _exchange(builder, lanes, old, changes, index))
        pairs = builder.bitcast(any_change, ir.VectorType(I32, BLOCK // 2))
        differs = builder.icmp_signed("!=", pairs, pairs.type(None))
        vectors.append_rows(builder, rows, size, differs, builder.lshr(first, I64(1)))

    def amounts_of(row: Any) -> list[Any]:
        pair = offset(builder, builder.bitcast(changes, I32.as_pointer()), row)
        return [builder.load(offset(builder, pair, n * COLOUR_ROOM // 2)) for n in range(COLOURS)]

    sums = _field(builder, kept, _Accumulator, "colour_sums", I32)
    weights = _field(builder, network, Network, "weights0", I32)
    vectors.add_rows(builder, sums, weights, (COLOURS, PER_COLOUR), rows, size, amounts_of)


def _float_layer(builder: Any, inputs: Any, weights: Any, bias: Any) -> Any:
    """Return bias + max(inputs, 0) × weights."""
    width, (rows, size) = bias.type.count, _empty_list(builder)
    amounts, sums = scratch(builder, FLOAT, inputs.type.count), scratch(builder, FLOAT, width)
    store(builder, inputs, amounts)
    store(builder, bias, sums)
    vectors.append_rows(builder, rows, size, vectors.is_positive(builder, inputs), I64(0))

    def amounts_of(row: Any) -> list[Any]:
        return [builder.load(offset(builder, amounts, row))]

    vectors.add_rows(builder, sums, weights, (1, width), rows, size, amounts_of)
    return load(builder, sums, width)


def _later_layers(builder: Any, network: Any, kept: Any) -> Any:
    def floats(name: str) -> Any:
        return _field(builder, network, Network, name, FLOAT)

    sums = _field(builder, kept, _Accumulator, "sums", I32)
    colour_sums = _field(builder, kept, _Accumulator, "colour_sums", I32)
    context, wide = load(builder, sums, PER_COLOUR), load(builder, sums, WIDE, PER_COLOUR)
    pooled = None
    for colour in range(COLOURS):
        units = builder.add(context, load(builder, colour_sums, PER_COLOUR, colour * PER_COLOUR))
        units = builder.sitofp(vectors.rectify(builder, units), like(units, FLOAT))
        pooled = builder.fadd(pooled, units) if pooled else units
    wide = _float_layer(builder, pooled, floats("pooling"), builder.sitofp(wide, like(wide, FLOAT)))
    narrow = _float_layer(builder, wide, floats("weights2"), load(builder, floats("bias2"), NARROW))
    size = NARROW * MAX_SEATS
    narrow = vectors.rectify(builder, narrow)
    narrow = vectors.select(builder, narrow, (index // MAX_SEATS for index in range(size)))
    terms = builder.fmul(narrow, load(builder, floats("weights3"), size))
    while size > MAX_SEATS:
        size //= 2
        halves = (vectors.select(builder, terms, range(n, n + size)) for n in (0, size))
        terms = builder.fadd(*halves)
    return builder.fadd(terms, load(builder, floats("bias3"), MAX_SEATS))


def _type_forward(
    typing_context: Any, network: Any, kept: Any, features: Any, sparse: Any, per_colour: Any
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        network, kept, features, sparse, per_colour = args
        _update_sparse(builder, network, kept, features, sparse)
        _update_colours(builder, network, kept, features, per_colour)
        logits = _later_layers(builder, network, kept)
        seats = [builder.extract_element(logits, I32(seat)) for seat in range(MAX_SEATS)]
        return context.make_tuple(builder, signature.return_type, seats)

    result = types.UniTuple(types.float32, MAX_SEATS)
    return result(network, kept, features, types.int64, types.int64), generate


_forward = cast(Callable[..., Values], intrinsic(_type_forward))


@kernel
def network_logits(network: Network, features: Features, first: int, players: int) -> Values:
    """Each seat's strength, in the order of play, which starts at seat `first`."""
    kept = network.accumulators[first]
    return _forward(network, kept, features, sparse_inputs(players), colour_inputs(players))

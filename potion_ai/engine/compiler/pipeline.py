"""Numba's typing and code generation, without the work that kernels do not need.

Nothing here changes what a function computes. It only shortens the compile.
"""

import contextlib
import sys
from collections.abc import Iterator
from types import CodeType
from typing import Any

from numba import types
from numba.core import cgutils, compiler, errors, lowering, registry, typed_passes, untyped_passes
from numba.core.compiler_machinery import register_pass

# These passes serve what kernels lack: `with`, array expressions and reference counts.
_UNUSED_PASSES = (
    untyped_passes.WithLifting,
    typed_passes.NopythonRewrites,
    typed_passes.IRLegalization,
)
_DATA, _SHAPE = 4, 5  # places in Numba's structure for an array

_call_types: dict[tuple[Any, ...], Any] = {}  # a signature, or the error if none matches


class ShortPipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        unused: tuple[type, ...] = _UNUSED_PASSES
        if not any(isinstance(it, CodeType) for it in self.state.func_id.code.co_consts):
            unused += (untyped_passes.InlineClosureLikes,)
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_ShortLoweringPass if step is typed_passes.NativeLowering else step, description)
            for step, description in pipeline.passes
            if step not in unused
        ]
        return [pipeline]


def load_rules_without_blas() -> None:
    """Load Numba's typing rules faster, for a process that compiles nothing but kernels."""
    modules: dict[str, Any] = sys.modules
    modules["scipy.linalg.cython_blas"] = None  # Numba then takes SciPy to be missing
    registry.cpu_target.target_context.refresh()
    del modules["scipy.linalg.cython_blas"]


@contextlib.contextmanager
def remembering_call_types() -> Iterator[None]:
    """Type an operator once for each list of argument types. Numba searches again at every use."""
    resolve = types.Function.get_call_type

    def remembered(function: Any, context: Any, args: Any, keywords: Any) -> Any:
        if keywords:
            return resolve(function, context, args, keywords)
        if (key := (function, *args)) not in _call_types:
            try:
                _call_types[key] = resolve(function, context, args, keywords)
            except errors.TypingError as error:
                _call_types[key] = error
        if isinstance(found := _call_types[key], errors.TypingError):
            raise errors.TypingError(found.msg)
        return found

    types.Function.get_call_type = remembered
    try:
        yield
    finally:
        types.Function.get_call_type = resolve


class _ShortLowering(lowering.Lower):  # type: ignore[misc]
    """Generates `record.array[index]` in a few instructions, where Numba takes about seventy."""

    def lower_expr(self, result: Any, expr: Any) -> Any:
        if expr.op == "getattr" and isinstance(result, types.NestedArray):
            record = self.typeof(expr.value.name)
            if isinstance(record, types.Record) and record.typeof(expr.attr) == result:
                return self._array_field(result, expr.value, record.offset(expr.attr))
        elif expr.op in ("getitem", "static_getitem"):
            index = expr.index if expr.op == "getitem" else expr.index_var
            if self._is_item(expr.value, index):
                item = self.typeof(expr.value.name).dtype
                value = self.context.unpack_value(
                    self.builder, item, *self._item(expr.value, index)
                )
                return self.context.cast(self.builder, value, item, result)
        return super().lower_expr(result, expr)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if not self._is_item(array, index):
            return super().lower_setitem(array, index, value, signature)
        item, given = self.typeof(array.name).dtype, signature.args[2]
        stored = self.context.cast(self.builder, self._value_as(value, given), given, item)
        return self.context.pack_value(self.builder, item, stored, *self._item(array, index))

    def _array_field(self, array: Any, record: Any, offset: int) -> Any:
        item = self.context.get_data_type(array.dtype)
        data = cgutils.get_record_member(self.builder, self.loadvar(record.name), offset, item)
        members = [None, None, array.nitems, array.size, None, array.shape, array.strides]
        return self.builder.insert_value(self.context.get_value_type(array)(members), data, _DATA)

    def _is_item(self, array: Any, index: Any) -> bool:
        """Whether this is one item of a contiguous array with one dimension."""
        kind = self.typeof(array.name)
        is_flat = isinstance(kind, types.Array) and (kind.ndim, kind.layout) == (1, "C")
        return is_flat and index is not None and isinstance(self.typeof(index.name), types.Integer)

    def _item(self, array: Any, index: Any) -> tuple[Any, int | None]:
        """An item's address and alignment. A negative index counts from the end."""
        builder, value = self.builder, self.loadvar(array.name)
        size, place = builder.extract_value(value, [_SHAPE, 0]), self._value_as(index, types.intp)
        if self.typeof(index.name).signed:
            is_negative = builder.icmp_signed("<", place, place.type(0))
            place = builder.select(is_negative, builder.add(place, size), place)
        if self.context.enable_boundscheck:
            cgutils.do_boundscheck(self.context, builder, place, size, 0)
        address = builder.gep(builder.extract_value(value, _DATA), [place])
        return address, None if self.typeof(array.name).aligned else 1

    def _value_as(self, variable: Any, kind: Any) -> Any:
        value = self.loadvar(variable.name)
        return self.context.cast(self.builder, value, self.typeof(variable.name), kind)


@register_pass(mutates_CFG=True, analysis_only=False)
class _ShortLoweringPass(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "potion_lowering"
    lowering_class = _ShortLowering

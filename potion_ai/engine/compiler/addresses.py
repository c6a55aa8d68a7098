"""Using records, arrays and entries through their memory address.

This lets one compiled loop call any bot, so each kind of bot is compiled only when it is needed.
Code that stores an address must keep the object at that address alive.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from potion_ai.engine.compiler import jit
from potion_ai.engine.compiler.structs import Struct

S = TypeVar("S", bound=Struct)


def address_of(entry: Any) -> int:
    """The address, for `call_at`, of an entry or Numba function from one record to an int."""
    if isinstance(entry, jit.Entry):
        return int(entry.address())
    compiled = next(iter(entry.overloads.values()))
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def record_at(struct: type[S]) -> Callable[[int], S]:
    """Make the kernel that casts an address to a record."""

    def view(typing_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.inttoptr(args[0], context.get_value_type(struct.numba_type))

        return struct.numba_type(types.int64), generate

    return cast(Callable[[int], S], intrinsic(view))


def array_at(kind: Any) -> Callable[[int, int], Any]:
    """Make the kernel that casts an address and a length to an array of numbers or records."""

    def view(typing_context: Any, address: Any, length: Any) -> Any:
        item = getattr(kind, "numba_type", None) or numba.from_dtype(kind)
        result = types.Array(item, 1, "C")

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            array = context.make_array(result)(context, builder)
            size = context.get_constant(types.intp, context.get_abi_sizeof(array.data.type.pointee))
            data = builder.inttoptr(args[0], array.data.type)
            context.populate_array(
                array, data=data, shape=[args[1]], strides=[size], itemsize=size, meminfo=None
            )
            return array._getvalue()

        return result(types.int64, types.int64), generate

    return cast(Callable[[int, int], Any], intrinsic(view))


def _call_at(typing_context: Any, address: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(types.int64, [record])
        function = builder.inttoptr(args[0], kind.as_pointer())
        status, result = convention.call_function(
            builder, function, types.int64, [record], args[1:]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, record), generate


def _clear(typing_context: Any, address: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.memset(builder, builder.inttoptr(args[0], ir.IntType(8).as_pointer()), args[1], 0)
        return context.get_dummy_value()

    return types.none(types.int64, types.int64), generate


# call_at(address, record): call the entry at that address, and return its result. A tuple of
# records is passed as several arguments.
call_at = cast(Callable[[int, Any], int], intrinsic(_call_at))
# clear(address, size): set `size` bytes to zero.
clear = cast(Callable[[int, int], None], intrinsic(_clear))

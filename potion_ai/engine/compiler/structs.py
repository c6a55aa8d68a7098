"""Fixed-size records that kernels share, and the few operations that Numba lacks for them."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

Buffer = bytes | bytearray
S = TypeVar("S", bound="Struct")


def field(kind: Any, *shape: int) -> Any:
    """Declare a field of a `Struct` by its NumPy type and, for an array, its shape."""
    return np.dtype((kind, shape)) if shape else np.dtype(kind)


class Struct:
    """A C-like record. Kernels pass it by address; the class only declares its layout."""

    dtype: ClassVar[np.dtype[Any]]
    numba_type: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        fields = [(name, kind) for name, kind in vars(cls).items() if isinstance(kind, np.dtype)]
        cls.dtype = np.dtype(fields, align=True)
        cls.numba_type = numba.from_dtype(cls.dtype)

    @classmethod
    def new(cls, **values: Any) -> Self:
        """Make a record for Python to pass to entries. Fields not given in `values` are zero."""
        record = np.zeros(1, cls.dtype)[0]
        for name, value in values.items():
            record[name] = value
        return cast(Self, record)

    def __getitem__(self, name: str) -> Any:
        """For type checkers: Python reads a NumPy record's fields by name."""

    def __setitem__(self, name: str, value: Any) -> None:
        """For type checkers: Python writes a NumPy record's fields by name."""


def array_of(struct: type[Struct]) -> Any:
    """The annotation for an array of records."""
    return Annotated[NDArray[Any], struct.numba_type[::1]]


def viewer(struct: type[S]) -> Callable[[Buffer], S]:
    """Make the kernel that casts a `bytes` or `bytearray` to a record, without a copy."""

    def view(typing_context: Any, buffer: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            data = context.make_array(buffer)(context, builder, args[0]).data
            return builder.bitcast(data, context.get_value_type(struct.numba_type))

        return struct.numba_type(buffer), generate

    return cast(Callable[[Buffer], S], intrinsic(view))


def local(struct: type[S]) -> Callable[[], S]:
    """Make the kernel that allocates an uninitialised record on its caller's stack.

    The caller must not return that record.
    """

    def allocate(typing_context: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _on_stack(context, builder, struct.numba_type)

        return struct.numba_type(), generate

    return cast(Callable[[], S], intrinsic(allocate))


def _on_stack(context: Any, builder: Any, record: Any) -> Any:
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(ir.IntType(8), record.size))
    space.align = 32
    return builder.bitcast(space, context.get_value_type(record))


def _copy(builder: Any, target: Any, source: Any, record: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, ir.IntType(64)(record.size), 1)


def _clone(typing_context: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        copy = _on_stack(context, builder, record)
        _copy(builder, copy, args[0], record)
        return copy

    return record(record), generate


def _assign(typing_context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _copy(builder, args[0], args[1], source)
        return context.get_dummy_value()

    return types.none(source, source), generate


class _Cloner(Protocol):
    def __call__(self, record: S) -> S: ...


# clone(record): a copy on the caller's stack, which the caller must not return.
clone = cast(_Cloner, intrinsic(_clone))
# assign(target, source): overwrite one record with another of its kind.
assign = cast(Callable[[Any, Any], None], intrinsic(_assign))

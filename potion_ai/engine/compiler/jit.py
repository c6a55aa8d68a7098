"""The decorators that turn Python functions into kernels, and the one-time compile.

An entry is a compiled function that Python calls. Its decorator registers it when its module is
imported; there is no other list of entries.
"""

import functools
import typing
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from potion_ai.engine.compiler.cache import KernelCache, compile_lock
from potion_ai.engine.compiler.linking import LinkedKernel
from potion_ai.errors import InputError
from potion_ai.support.progress import Progress, no_progress

if numba.config.DISABLE_JIT:
    raise InputError(
        "the engine runs only as compiled code, and Numba's compiler is turned off. Unset "
        "NUMBA_DISABLE_JIT in the environment, or remove disable_jit from .numba_config.yaml"
    )

Function = TypeVar("Function", bound=Callable[..., Any])

Ints = Annotated[NDArray[np.int64], types.int64[::1]]
Floats = Annotated[NDArray[np.float64], types.float64[::1]]

# Without Numba's runtime (`_nrt`) a kernel cannot allocate, and never counts references.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_SCALARS = {
    int: types.int64,
    float: types.float64,
    bool: types.boolean,
    bytes: numba.typeof(b""),
    bytearray: numba.typeof(bytearray()),
    type(None): types.none,
}
_entries: list[Any] = []


def kernel(function: Function) -> Function:
    """Compile a small function that other kernels call, and inline it there."""
    return cast(Function, _linked(function, inline=True))


def routine(function: Function) -> Function:
    """Compile a large or recursive function that other kernels call."""
    return cast(Function, _linked(function, inline=False))


def step(function: Function) -> Function:
    """Inline a function that calls its caller back, since Numba cannot cache mutual recursion."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def entry(function: Function) -> Function:
    """Compile a short function that Python calls, and keep it in the user's cache."""
    return cast(Function, _cached(function, nogil=False))


def long_entry(function: Function) -> Function:
    """An entry that releases the GIL.

    Short entries keep it, as they would only wait to regain it.
    """
    return cast(Function, _cached(function, nogil=True))


def is_long(function: Any) -> bool:
    """Whether a function was compiled with `long_entry`."""
    return bool(function.targetoptions["nogil"])


def is_compiled() -> bool:
    """Whether every entry imported so far can start without compiling."""
    return not _missing()


def compile_entries(progress: Progress | None = None) -> None:
    """Compile the imported entries that the cache lacks, one process at a time.

    `progress(done, total)` is called only if there is something to compile.
    """
    missing = _missing()
    if not missing:
        return
    report = progress or no_progress
    report(0, len(missing))
    with compile_lock():
        for done, function in enumerate(missing, 1):
            load(function)
            report(done, len(missing))


def load(*functions: Any) -> None:
    """Load or compile entries now, so that this time is not charged to a bot's clock later."""
    for function in functions:
        if not function.overloads:
            function.compile(_signature(function.py_func).args)


def _linked(function: Callable[..., Any], *, inline: bool) -> Any:
    return LinkedKernel(function, lambda: _signature(function), _OPTIONS | {"forceinline": inline})


def _cached(function: Callable[..., Any], *, nogil: bool) -> Any:
    dispatcher = numba.njit(nogil=nogil, **_OPTIONS)(function)
    dispatcher._cache = KernelCache(dispatcher)
    _entries.append(dispatcher)
    return dispatcher


@functools.cache
def _signature(function: Callable[..., Any]) -> Any:
    hints = typing.get_type_hints(function, include_extras=True)
    result = _numba_type(hints.pop("return"))
    return result(*map(_numba_type, hints.values()))


def _numba_type(hint: Any) -> Any:
    if typing.get_origin(hint) is Annotated:
        return hint.__metadata__[0]
    if typing.get_origin(hint) is tuple:
        return types.BaseTuple.from_types([_numba_type(part) for part in typing.get_args(hint)])
    return _SCALARS.get(hint) or hint.numba_type


def _missing() -> list[Any]:
    return [
        function
        for function in _entries
        if not function.overloads
        and not function._cache.contains(_signature(function.py_func).args)
    ]

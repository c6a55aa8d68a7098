"""The decorators that turn Python functions into kernels.

An entry is a compiled function that Python calls. Its decorator registers it when its module is
imported; there is no other list of entries.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numba import _dynfunc, types
from numba.core import compiler_lock, registry, sigutils
from numpy.typing import NDArray

from potion_ai.engine.compiler.translate import ENVIRONMENT, WRAPPER, address_of_symbol
from potion_ai.engine.compiler.units import Kernel, Unit, declared_signature
from potion_ai.errors import InputError

if numba.config.DISABLE_JIT:
    raise InputError(
        "the engine runs only as compiled code, and Numba's compiler is turned off. Unset "
        "NUMBA_DISABLE_JIT in the environment, or remove disable_jit from .numba_config.yaml"
    )

Function = TypeVar("Function", bound=Callable[..., Any])

Ints = Annotated[NDArray[np.int64], types.int64[::1]]
Floats = Annotated[NDArray[np.float64], types.float64[::1]]

entries: list["Entry"] = []


class _Overload(NamedTuple):
    """What Numba's dispatcher keeps of a compiled function."""

    signature: Any
    entry_point: Any
    objectmode: bool = False


class Entry(registry.CPUDispatcher):  # type: ignore[misc]
    """Numba's dispatcher, which checks the arguments of a call quickly, with our own compile."""

    def __init__(self, function: Callable[..., Any], *, nogil: bool) -> None:
        super().__init__(function, targetoptions={"nogil": nogil})
        self._units: dict[Any, Unit] = {}
        entries.append(self)

    def unit(self, args: Any = None) -> Unit:
        """The entry for these argument types, by default the declared ones."""
        args = declared_signature(self.py_func).args if args is None else args
        return self._units.setdefault(args, Unit(self, args))

    @compiler_lock.global_compiler_lock  # type: ignore[untyped-decorator]
    def address(self) -> int:
        """A lookup links all pending code, so it must wait while another thread adds some."""
        load(self)
        return address_of_symbol(self.unit().symbol)

    @compiler_lock.global_compiler_lock  # type: ignore[untyped-decorator]
    def compile(self, signature: Any) -> Any:
        args = sigutils.normalize_signature(signature)[0]
        if args not in self.overloads:
            unit = self.unit(args)
            environment = _dynfunc.Environment(self.py_func.__globals__)
            environment.consts.extend(unit.load().constants)
            self.targetctx.codegen().set_env(unit.symbol + ENVIRONMENT, environment)
            wrapper = address_of_symbol(unit.symbol + WRAPPER)
            function = _dynfunc.make_function(numba, self.__name__, "", wrapper, environment, ())
            self.add_overload(_Overload(types.pyobject(*args), function))
        return self.overloads[args].entry_point


def kernel(function: Function) -> Function:
    """Compile a small function that other kernels call, and inline it there."""
    return cast(Function, Kernel(function, inline=True))


def routine(function: Function) -> Function:
    """Compile a large or recursive function once. Other kernels call that one copy."""
    return cast(Function, Kernel(function, inline=False))


def entry(function: Function) -> Function:
    """Compile a short function that Python calls."""
    return cast(Function, Entry(function, nogil=False))


def long_entry(function: Function) -> Function:
    """An entry that releases the GIL.

    Short entries keep it, as they would only wait to regain it.
    """
    return cast(Function, Entry(function, nogil=True))


def is_long(function: Any) -> bool:
    """Whether a function was compiled with `long_entry`."""
    return bool(function.targetoptions["nogil"])


def is_compiled() -> bool:
    """Whether every entry imported so far can start without compiling."""
    return all(function.unit().is_ready() for function in entries)


def load(*functions: Any) -> None:
    """Load or compile entries now, so that this time is not charged to a bot's clock later."""
    for function in functions:
        if not function.overloads:
            function.compile(function.unit().args)

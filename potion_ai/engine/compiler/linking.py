"""Kernels that only other kernels call: typed once, and optimised only as part of an entry.

Numba would optimise each one together with everything that it calls, and generate machine code that
nobody runs. Leaving that out makes the one-time compile less than half as long. It rests on private
parts of Numba: where those differ, a kernel is compiled the plain way, to the same effect.
"""

import contextlib
import functools
from collections.abc import Callable
from typing import Any

from numba.core import codegen, compiler, registry

_PRIVATE_PARTS = (
    "_optimize_final_module",
    "_finalize_final_module",
    "_ensure_finalized",
    "_finalized",
    "get_pointer_to_function",
)


class _Unloaded:
    """Stands for the code generator of a library that is never loaded."""

    def set_env(self, name: str, environment: object) -> None:
        """There is no loaded code to hand the environment to."""


class _LinkOnly:
    """Goes before Numba's library class, and leaves out its last steps."""

    codegen = _Unloaded()
    _ensure_finalized: Callable[[], None]

    def _optimize_final_module(self) -> None:
        """The entry that links this library optimises it."""

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


@functools.cache
def _link_only_library() -> type | None:
    plain = getattr(codegen, "JITCodeLibrary", object)
    if not all(hasattr(plain, name) for name in _PRIVATE_PARTS):
        return None
    return type("LinkOnlyLibrary", (_LinkOnly, plain), {})


class _LinkOnlyCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        self._plain = functools.partial(compiler.Compiler, *args, **keywords)

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        if library := _link_only_library():
            # The names may be there and yet be used otherwise. A kernel's own fault comes again.
            with contextlib.suppress(AttributeError, TypeError):
                self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
                return super().compile_extra(function)
        return self._plain().compile_extra(function)


class LinkedKernel(registry.CPUDispatcher):  # type: ignore[misc]
    """Compiles once, for one signature, and not anew for each constant or narrow integer."""

    def __init__(
        self, function: Callable[..., Any], signature: Callable[[], Any], options: dict[str, Any]
    ) -> None:
        options = options | {"nopython": True, "no_cpython_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_LinkOnlyCompiler)
        self._declared = signature

    def __call__(self, *args: object) -> None:
        raise TypeError(f"{self.__name__} is a kernel: Python can only call an entry")

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        if not self.overloads:
            self.compile(self._declared())
            self.disable_compile()
        return super().get_call_template(args, keywords)

"""Compiles the kernels that only other kernels call, and leaves optimising them to the entry.

Numba would optimise each kernel together with everything that it calls, and generate machine code
that never runs. Skipping that more than halves the one-time compile. This relies on private parts
of Numba. If those have changed, the kernel is compiled in Numba's usual way, with the same result.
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
    """A dummy code generator for a library that is never loaded."""

    def set_env(self, name: str, environment: object) -> None:
        """There is no loaded code to hand the environment to."""


class _LinkOnly:
    """A mixin for Numba's library class that skips optimising and loading."""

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
    base = getattr(codegen, "JITCodeLibrary", object)
    if not all(hasattr(base, name) for name in _PRIVATE_PARTS):
        return None
    return type("LinkOnlyLibrary", (_LinkOnly, base), {})


class _LinkOnlyCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, **keywords)
        self._usual_compiler = functools.partial(compiler.Compiler, *args, **keywords)

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        if library := _link_only_library():
            # Numba may use its private parts differently. A bug in the kernel raises again below.
            with contextlib.suppress(AttributeError, TypeError):
                self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
                return super().compile_extra(function)
        return self._usual_compiler().compile_extra(function)


class LinkedKernel(registry.CPUDispatcher):  # type: ignore[misc]
    """A kernel with one signature. Numba would compile it again for each constant or narrow int."""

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

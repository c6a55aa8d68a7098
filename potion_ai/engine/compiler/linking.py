"""Kernels that only other kernels call: typed once, and optimised only as part of an entry.

Numba would optimise each one together with everything that it calls, and generate machine code that
nobody runs. Leaving that out makes the one-time compile less than half as long.
"""

from collections.abc import Callable
from typing import Any

from numba.core import codegen, compiler, registry


class _Unloaded:
    """Stands for the code generator of a library that is never loaded."""

    def set_env(self, name: str, environment: object) -> None:
        """There is no loaded code to hand the environment to."""


class _LinkOnlyLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    codegen = _Unloaded()

    def _optimize_final_module(self) -> None:
        """The entry that links this library optimises it."""

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _LinkOnlyCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        generator = self.state.targetctx.codegen()
        self.state.library = _LinkOnlyLibrary(generator, function.__qualname__)
        return super().compile_extra(function)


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

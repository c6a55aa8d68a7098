"""The two steps of a compile: from Python to LLVM bitcode, and from bitcode to machine code.

Each function is translated alone, from the declared signatures of its callees. Numba would compile
the callees first, and optimise them again inside every caller. This module uses private parts of
Numba, which is why Numba is held to one minor version.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, compiler_lock, registry
from numba.core.runtime import rtsys

from potion_ai.engine.compiler.pipeline import ShortPipeline, remembering_call_types

WRAPPER = ".wrapper"  # after an entry's symbol: the function that Python calls
ENVIRONMENT = ".environment"  # after an entry's symbol: the wrapper's pointer to its constants

# Without Numba's runtime (`_nrt`) a kernel cannot allocate, and never counts references.
_OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class Code(NamedTuple):
    """One function as bitcode or as machine code."""

    data: bytes
    callees: tuple[str, ...]  # the symbols of our functions that it calls and does not contain
    constants: tuple[object, ...] = ()  # the Python objects that an entry's wrapper uses
    needs_runtime: bool = False  # whether it calls Numba's memory management
    has_addresses: bool = False  # if so, it is valid only in this process


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Collects the code of one function, and of the helpers that Numba implements it with."""

    def __init__(self, name: str) -> None:
        super().__init__(registry.cpu_target.target_context.codegen(), name)
        self.callees: dict[str, None] = {}

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def linked_module(self) -> Any:
        for library in dict.fromkeys(self._linking_libraries):
            if library is not rtsys.library:
                self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        return self._final_module


def emit_call(symbol: str, context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Generate a call to one of our functions, which need not be compiled yet."""
    library, convention = context.active_code_library, context.call_conv
    if not isinstance(library, _Library):
        raise TypeError(f"{symbol} is a kernel: only a kernel or an entry can call it")
    callee = builder.function if symbol == library.name else builder.module.globals.get(symbol)
    if callee is None:
        library.callees[symbol] = None
        kind = convention.get_function_type(signature.return_type, signature.args)
        callee = ir.Function(builder.module, kind, symbol)
        convention.decorate_function(callee, [""] * len(args), signature.args)
    status, result = convention.call_function(
        builder, callee, signature.return_type, signature.args, args
    )
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


@compiler_lock.global_compiler_lock  # type: ignore[untyped-decorator]
def to_bitcode(
    function: Callable[..., Any], symbol: str, args: Any, result: Any, options: dict[str, Any]
) -> Code:
    """Translate a function, and name it `symbol`. A `result` of None is inferred."""
    target, flags, library = registry.cpu_target, compiler.Flags(), _Library(symbol)
    target.options.parse_as_flags(flags, _OPTIONS | options)
    flags.no_compile, flags.forceinline = True, False  # Numba compiles its helpers per set of flags
    contexts = target.typing_context, target.target_context
    with remembering_call_types():
        compiled = compiler.compile_extra(
            *contexts, function, args, result, flags, {}, library, ShortPipeline
        )
    # Numba's names hold counters, so they differ between processes and can even collide.
    described = compiled.fndesc
    names = {described.llvm_func_name: symbol}
    if not flags.no_cpython_wrapper:
        names[described.llvm_cpython_wrapper_name] = symbol + WRAPPER
        names[described.env_name] = symbol + ENVIRONMENT
    module = library.linked_module()
    _hide_all_but(names, module)
    for value in _definitions(module):
        if value.name in names:
            value.name = names[value.name]
    return Code(module.as_bitcode(), tuple(library.callees), tuple(compiled.environment.consts))


@compiler_lock.global_compiler_lock  # type: ignore[untyped-decorator]
def to_machine_code(symbol: str, bitcode: Code, inlined: dict[str, Code]) -> Code:
    """Optimise a function together with the kernels that it inlines, and generate its code."""
    library = _Library(symbol)
    module = library._final_module = llvm.parse_bitcode(bitcode.data)
    for part in inlined.values():
        module.link_in(llvm.parse_bitcode(part.data))
    for name in inlined:
        module.get_function(name).add_function_attribute("alwaysinline")
    _hide_all_but((symbol, symbol + WRAPPER, symbol + ENVIRONMENT), module)
    library._optimize_final_module()
    module.verify()
    declared = {function.name for function in module.functions if function.is_declaration}
    callees = {callee for part in (bitcode, *inlined.values()) for callee in part.callees}
    return Code(
        library.codegen._tm.emit_object(module),
        tuple(sorted(callees & declared)),
        bitcode.constants,
        any(name.startswith("NRT_") for name in declared),
        any(it.name.startswith("numba.dynamic.globals") for it in module.global_variables),
    )


def add_to_process(codes: Iterable[Code]) -> None:
    """Load machine code. Each callee must be among `codes`, or loaded already."""
    context = registry.cpu_target.target_context
    engine = context.codegen()._engine._ee
    for code in codes:
        if code.needs_runtime:
            rtsys.initialize(context)
        engine.add_object_file(llvm.ObjectFileRef.from_data(code.data))
    engine.finalize_object()


def address_of_symbol(symbol: str) -> int:
    return int(registry.cpu_target.target_context.codegen()._engine.get_function_address(symbol))


def _definitions(module: Any) -> list[Any]:
    return [it for it in (*module.functions, *module.global_variables) if not it.is_declaration]


def _hide_all_but(names: Iterable[str], module: Any) -> None:
    for value in _definitions(module):
        if not value.name.startswith("llvm."):
            value.linkage = "external" if value.name in names else "private"

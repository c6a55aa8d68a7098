"""Units: the functions that are compiled and cached one by one, in any order and any process.

An inlined kernel is kept as bitcode. A routine or an entry is kept as machine code, which contains
its inlined kernels and calls routines by their symbols.
"""

import functools
import hashlib
import inspect
import typing
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any

import numba
from numba import types
from numba.core import registry
from numba.core.typing import templates

from potion_ai.engine.compiler import cache, translate
from potion_ai.engine.compiler.fingerprint import fingerprint, reached_from
from potion_ai.engine.compiler.translate import Code
from potion_ai.support.progress import Progress

_PATIENCE_SECONDS = 10  # for another process, which may be suspended or have a low priority
_SCALARS = {
    int: types.int64,
    float: types.float64,
    bool: types.boolean,
    bytes: numba.typeof(b""),
    bytearray: numba.typeof(bytearray()),
    type(None): types.none,
}

_codes: dict[str, Code] = {}  # by symbol: what this process has read or compiled
_loaded: set[str] = set()  # the symbols that can be called in this process


class Kernel:
    """A function that only compiled code calls. It has one signature, from its annotations."""

    __name__: str
    __wrapped__: Callable[..., Any]

    def __init__(self, function: Callable[..., Any], *, inline: bool) -> None:
        functools.update_wrapper(self, function)
        self.targetoptions = {"forceinline": inline, "no_cpython_wrapper": True}

    def __call__(self, *args: object) -> None:
        raise TypeError(f"{self.__name__} is a kernel: Python can only call an entry")

    @functools.cached_property
    def unit(self) -> "Unit":
        signature = declared_signature(self.__wrapped__)
        return Unit(self, signature.args, signature.return_type)

    @functools.cached_property
    def _numba_type_(self) -> Any:
        """Tell Numba how to type and to generate a call."""
        parameters = inspect.signature(self.__wrapped__)
        declared = declared_signature(self.__wrapped__).replace(pysig=parameters)

        def generic(template: Any, args: Any, keywords: Any) -> Any:
            given = parameters.bind(*args, **keywords).args
            return template.context.resolve_overload(self, [declared], given, {})

        call = functools.partial(translate.emit_call, self.unit.symbol)
        registry.cpu_target.target_context.insert_func_defn([(call, self, declared.args)])
        members = {"key": self, "generic": generic}
        return types.Function(type(self.__name__, (templates.AbstractTemplate,), members))


class Unit:
    """A kernel, a routine or an entry, with the types that it is compiled for."""

    def __init__(self, source: Any, args: Any, result: Any = None) -> None:
        self.source, self.args, self._result = source, args, result
        self.is_inlined = bool(source.targetoptions.get("forceinline"))

    @functools.cached_property
    def symbol(self) -> str:
        """The name in machine code and in the cache. It changes when any code it uses changes."""
        text = fingerprint(self.source)
        if not isinstance(self.source, Kernel):  # an entry is compiled for the types that it gets
            text += str(self.args)
        return f"{self.source.__name__}.{hashlib.sha256(text.encode()).hexdigest()[:32]}"

    def parts(self) -> list["Unit"]:
        """This unit, and the kernels and routines that it may call, directly or not."""
        return [self, *(it.unit for it in reached_from(self.source)[1:] if isinstance(it, Kernel))]

    @functools.cached_property
    def cost(self) -> int:
        """An estimate of the time that `compile` takes, in units of one byte of bytecode."""
        inlined = reached_from(
            self.source, lambda it: isinstance(it, Kernel) and it.unit.is_inlined
        )
        sizes = [len(it.__wrapped__.__code__.co_code) for it in typing.cast(list[Any], inlined)]
        return 100 + sizes[0] + (0 if self.is_inlined else 200 + sum(sizes) // 2)

    def is_cached(self) -> bool:
        return _find(self.symbol) is not None

    def is_ready(self) -> bool:
        """Whether `load` has nothing to compile."""
        return _with_callees(self.symbol, _find) is not None

    def compile(self) -> Code:
        """Return this unit's code. If the cache lacks it, compile and store it."""
        if code := _find(self.symbol):
            return code
        function, options = self.source.__wrapped__, self.source.targetoptions
        code = translate.to_bitcode(function, self.symbol, self.args, self._result, options)
        if not self.is_inlined:
            inlined: dict[str, Code] = {}
            symbols = list(code.callees)
            for symbol in symbols:
                if symbol not in inlined and (part := self._part(symbol)).is_inlined:
                    inlined[symbol] = part.compile()
                    symbols += inlined[symbol].callees
            code = translate.to_machine_code(self.symbol, code, inlined)
        cache.store_code(self.symbol, code)
        _codes[self.symbol] = code
        return _codes[self.symbol]

    def load(self) -> Code:
        """Make this unit callable in this process. The caller holds Numba's compiler lock."""
        codes = _with_callees(self.symbol, lambda it: _find(it) or self._part(it).compile())
        assert codes is not None
        translate.add_to_process(codes.values())
        _loaded.update(codes)
        return _codes[self.symbol]

    def _part(self, symbol: str) -> "Unit":
        name = symbol.rpartition(".")[0]
        return next(it for it in self.parts() if it.source.__name__ == name and it.symbol == symbol)


def missing_units(entries: Iterable[Unit]) -> list[Unit]:
    """What these entries lack: first the inlined kernels, and then the largest units."""
    parts = dict.fromkeys(part for it in entries if not it.is_ready() for part in it.parts())
    missing = [part for part in parts if not part.is_cached()]
    return sorted(missing, key=lambda unit: (not unit.is_inlined, -unit.cost))


def compile_units(units: Sequence[Unit], progress: Progress) -> None:
    """Compile units, and skip those that another process takes. Progress is in percent."""
    total, done = sum(unit.cost for unit in units), 0
    for unit in units:
        progress(100 * done // total, 100)
        done += unit.cost
        if not unit.is_cached():
            with cache.claim(unit.symbol, 0) as is_ours:
                if is_ours:
                    unit.compile()
    for unit in units:
        if not unit.is_cached():
            with cache.claim(unit.symbol, _PATIENCE_SECONDS):
                unit.compile()


def _find(symbol: str) -> Code | None:
    if symbol not in _codes and (code := cache.load_code(symbol)):
        _codes[symbol] = code
    return _codes.get(symbol)


def _with_callees(symbol: str, find: Callable[[str], Code | None]) -> dict[str, Code] | None:
    """The code that must be loaded before `symbol` can be called, or None if some is missing."""
    codes: dict[str, Code] = {}
    symbols = [symbol]
    for each in symbols:
        if each not in codes and each not in _loaded:
            if (code := find(each)) is None:
                return None
            codes[each] = code
            symbols += code.callees
    return codes


@functools.cache
def declared_signature(function: Callable[..., Any]) -> Any:
    hints = typing.get_type_hints(function, include_extras=True)
    result = _numba_type(hints.pop("return"))
    return result(*map(_numba_type, hints.values()))


def _numba_type(hint: Any) -> Any:
    if typing.get_origin(hint) is Annotated:
        return hint.__metadata__[0]
    if typing.get_origin(hint) is tuple:
        return types.BaseTuple.from_types([_numba_type(part) for part in typing.get_args(hint)])
    return _SCALARS.get(hint) or hint.numba_type

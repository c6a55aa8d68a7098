"""A hash of exactly those things that determine a function's machine code.

The hash follows the names that the function uses to the kernels, intrinsics, record layouts and
constants behind them, in any module. It reads the loaded objects rather than their files, so that
editing a file while a program runs cannot store old code under a new hash.
"""

import hashlib
import sys
import typing
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# Code in these packages is not followed, because the cache key holds their versions.
_LIBRARIES = {"numba", "llvmlite", "numpy", *sys.stdlib_module_names}
# Nor are the decorators followed; the cache key holds their source. A field named `entry` looks
# like a use of that decorator, and would lead to objects whose `repr` holds a memory address.
_DECORATORS = "potion_ai.engine.compiler.jit"

# For each object's id: the object (so the id is not reused), its hash, and the objects it uses.
_described: dict[int, tuple[object, bytes, list[object]]] = {}


def fingerprint(function: object) -> str:
    """Hash `function` and all that it uses. The result is the same in every process."""
    digest = hashlib.sha256()
    reached = reached_from(function)
    numbers = {id(item): number for number, item in enumerate(reached)}
    for text, parts in map(_describe, reached):
        digest.update(b"%b %a\n" % (text, [numbers[id(part)] for part in parts]))
    return digest.hexdigest()


def reached_from(
    function: object, is_followed: Callable[[object], bool] = lambda item: True
) -> list[object]:
    """`function`, and our functions and classes that it names, directly or through others."""
    reached, seen = [function], {id(function)}
    for item in reached:
        for part in _describe(item)[1]:
            if id(part) not in seen and is_followed(part):
                seen.add(id(part))
                reached.append(part)
    return reached


def _describe(item: object) -> tuple[bytes, list[object]]:
    if id(item) not in _described:
        parts: list[object] = []
        text = repr([_stable_form(value, parts) for value in _contents(item)])
        _described[id(item)] = item, hashlib.sha256(text.encode()).digest(), parts
    return _described[id(item)][1:]


def _contents(item: Any) -> Iterator[object]:
    """Yield the values that define a kernel, a function or a class."""
    yield item.__module__, item.__qualname__
    if isinstance(item, type):
        yield item.__bases__
        yield [pair for pair in vars(item).items() if not pair[0].startswith("__")]
        return
    if not isinstance(item, FunctionType):
        if hasattr(item, "targetoptions"):
            yield sorted(item.targetoptions.items())
            yield list(typing.get_type_hints(item.__wrapped__, include_extras=True).items())
        item = item.__wrapped__
    yield item.__code__, item.__defaults__, [cell.cell_contents for cell in item.__closure__ or ()]
    yield from _look_up(item.__globals__, list(dict.fromkeys(_names_in(item.__code__))), set())


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _look_up(namespace: dict[str, Any], names: list[str], seen: set[str]) -> Iterator[object]:
    """Yield the names found in `namespace` with their values, also from modules that it uses."""
    for name in names:
        if name in namespace:
            value = namespace[name]
            yield name, value
            if isinstance(value, ModuleType) and _is_ours(value.__name__) and name not in seen:
                yield from _look_up(vars(value), names, seen | {name})


def _stable_form(value: Any, parts: list[object]) -> object:
    """Convert a value to data with a stable `repr`. Our functions and classes go into `parts`."""
    if isinstance(value, str | int | float | bytes | None):
        return value
    if isinstance(value, tuple | list):
        return [_stable_form(part, parts) for part in value]
    if isinstance(value, CodeType):
        constants = _stable_form(value.co_consts, parts)
        return value.co_code, value.co_names, value.co_varnames, constants
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, ModuleType):
        return value.__name__
    if origin := typing.get_origin(value):
        return _stable_form([origin, *typing.get_args(value)], parts)
    if not hasattr(value, "__qualname__"):
        return repr(value)
    module = getattr(value, "__module__", None) or "builtins"
    if _is_ours(module):
        parts.append(value)
    return module, value.__qualname__


def _is_ours(module: str) -> bool:
    return module != _DECORATORS and module.partition(".")[0] not in _LIBRARIES

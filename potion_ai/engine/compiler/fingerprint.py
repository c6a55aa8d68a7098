"""A digest of all that goes into an entry's machine code, and of nothing else.

It follows the names that the entry uses to the kernels, intrinsics, record layouts and constants
behind them, wherever those are defined. It reads the loaded objects and not their files, so an edit
made while a program runs cannot file old code under a new digest.
"""

import hashlib
import sys
import typing
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# Their versions stand for their code.
_LIBRARIES = {"numba", "llvmlite", "numpy", *sys.stdlib_module_names}
# The build's digest stands for the decorators. A field named `entry` looks like a use of one, and
# following it would reach objects whose text holds their address.
_DECORATORS = "potion_ai.engine.compiler.jit"

# By id: the object, which keeps the id taken; its own text; and the objects that it refers to.
_described: dict[int, tuple[object, bytes, list[object]]] = {}


def fingerprint(function: object) -> str:
    """The same in every process, until something that `function` reaches is changed."""
    digest = hashlib.sha256()
    reached, numbers = [function], {id(function): 0}
    for item in reached:
        text, parts = _describe(item)
        for part in parts:
            if id(part) not in numbers:
                numbers[id(part)] = len(reached)
                reached.append(part)
        digest.update(b"%b %a\n" % (text, [numbers[id(part)] for part in parts]))
    return digest.hexdigest()


def _describe(item: object) -> tuple[bytes, list[object]]:
    if id(item) not in _described:
        parts: list[object] = []
        text = repr([_text(value, parts) for value in _contents(item)])
        _described[id(item)] = item, hashlib.sha256(text.encode()).digest(), parts
    return _described[id(item)][1:]


def _contents(item: Any) -> Iterator[object]:
    """What defines a kernel, a function or a class."""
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
    yield from _named(item.__globals__, list(dict.fromkeys(_names_in(item.__code__))), set())


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _named(namespace: dict[str, Any], names: list[str], seen: set[str]) -> Iterator[object]:
    """The values of those names that a module has, or a module that is reached through them."""
    for name in names:
        if name in namespace:
            value = namespace[name]
            yield name, value
            if isinstance(value, ModuleType) and _is_ours(value.__name__) and name not in seen:
                yield from _named(vars(value), names, seen | {name})


def _text(value: Any, parts: list[object]) -> object:
    """A value as plain data. What has code or a layout of its own is added to `parts` instead."""
    if isinstance(value, str | int | float | bytes | None):
        return value
    if isinstance(value, tuple | list):
        return [_text(part, parts) for part in value]
    if isinstance(value, CodeType):
        constants = _text(value.co_consts, parts)
        return value.co_code, value.co_names, value.co_varnames, constants
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, value.tobytes()
    if isinstance(value, ModuleType):
        return value.__name__
    if origin := typing.get_origin(value):
        return _text([origin, *typing.get_args(value)], parts)
    if not hasattr(value, "__qualname__"):
        return repr(value)
    module = getattr(value, "__module__", None) or "builtins"
    if _is_ours(module):
        parts.append(value)
    return module, value.__qualname__


def _is_ours(module: str) -> bool:
    return module != _DECORATORS and module.partition(".")[0] not in _LIBRARIES

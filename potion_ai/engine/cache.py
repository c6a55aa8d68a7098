"""The disk cache of compiled entries, keyed on every source that they may call."""

import functools
import hashlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

from potion_ai.folders import cache_folder

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from ((?:potion_ai|bots|tournaments)[\w.]*) import ", re.MULTILINE)


@functools.cache
def _source(module: str) -> bytes:
    path = _ROOT.joinpath(*module.split("."))
    return (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_bytes()


@functools.cache
def _digest(module: str) -> str:
    """Covers a module and all that it imports from; Numba's own stamp misses a callee's file."""
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    digest.update(b"checked" if numba.config.BOUNDSCHECK else b"unchecked")
    modules = [module]
    for name in modules:
        digest.update(_source(name))
        imported = dict.fromkeys(found.decode() for found in _IMPORT.findall(_source(name)))
        modules.extend([other for other in imported if other not in modules])
    return digest.hexdigest()[:20]


def folder_for(function: Callable[..., Any]) -> Path:
    """Where `function` is kept. Kernels must import each other as `from full.name import ...`."""
    return cache_folder() / "kernels" / _digest(function.__module__)


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder = folder_for(function)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return "entry"

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator":
        return cls(function)


class _Impl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """A cache whose faults cost a compile and nothing else."""

    _impl_class = _Impl

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first import all its typing rules and SciPy's BLAS, which takes longer than
        # everything else in a warm start. Loading needs only its runtime.
        from numba.core.runtime import nrt

        nrt.rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            if not self.holds(signature, compiled.codegen):
                self._impl.locator.ensure_cache_path()
                self.flush()
            super().save_overload(signature, compiled)
        except OSError:
            pass  # a full or read-only disk: the next start compiles again

    def holds(self, signature: Any, codegen: Any) -> bool:
        """Whether the index lists code for this signature and this processor."""
        try:
            return self._index_key(signature, codegen) in self._cache_file._load_index()
        except Exception:
            return False

"""The disk cache of compiled entries, keyed on every source that they may call."""

import functools
import hashlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching

from potion_ai.folders import cache_folder

_ENGINE = Path(__file__).parent


@functools.cache
def _digest(package: Path) -> str:
    """Numba's own stamp covers one file, and so misses a change in a callee's file."""
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    digest.update(b"checked" if numba.config.BOUNDSCHECK else b"unchecked")
    for folder in dict.fromkeys((_ENGINE, package)):
        for source in sorted(folder.glob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:20]


def folder_for(function: Callable[..., Any]) -> Path:
    """Where `function` is kept. It may call kernels of its own folder and of the engine."""
    return cache_folder() / "kernels" / _digest(Path(inspect.getfile(function)).parent)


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

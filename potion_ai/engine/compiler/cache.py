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

from potion_ai.files.folders import cache_folder

_ROOT = Path(__file__).parents[3]
_IMPORT = re.compile(r"^from ((?:potion_ai|bots|tournaments)[\w.]*) import (\([^)]*|.*)", re.M)


def _file_of(module: str) -> Path:
    path = _ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@functools.cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """A module's source, and the project's modules that it imports at its top."""
    source, imported = _file_of(module).read_bytes(), []
    for home, names in _IMPORT.findall(source.decode()):
        imported.append(home)
        if _file_of(home).name == "__init__.py":
            inside = (f"{home}.{name}" for name in re.findall(r"\w+", names))
            imported += [name for name in inside if _file_of(name).is_file()]
    return source, imported


@functools.cache
def _digest(module: str) -> str:
    """Covers a module and all that it imports from; Numba's own stamp misses a callee's file."""
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    digest.update(b"checked" if numba.config.BOUNDSCHECK else b"unchecked")
    modules = [module]
    for name in modules:
        source, imported = _read(name)
        digest.update(source)
        modules.extend([other for other in dict.fromkeys(imported) if other not in modules])
    return digest.hexdigest()[:20]


def folder_for(function: Callable[..., Any]) -> Path:
    """Where `function` is kept. Kernels must reach each other by `from full.name import ...`."""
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

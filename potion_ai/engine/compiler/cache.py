"""The disk cache of compiled entries: one file for each entry, version of its code, and build.

Numba's own cache is not safe enough. It has one index for all processors, writes the index before
the code, has no checksum, and misses a change in the file of a called function. Each of these can
load the wrong machine code, which crashes the process.
"""

import contextlib
import functools
import hashlib
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import caching, compiler, registry, serialize
from numba.core.runtime import nrt

from potion_ai.engine.compiler.fingerprint import fingerprint
from potion_ai.support.cache import Cache, Key
from potion_ai.support.files.folders import cache_folder

# A build has about twenty entries, so dozens of machines and versions fit side by side.
_KERNELS = Cache("kernels", max_entries=1024)
_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """The cache that a Numba dispatcher checks before it compiles. Any failure is a cache miss."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def contains(self, signature: Any) -> bool:
        """Whether intact code is cached for these argument types and this build."""
        return _KERNELS.load(self._key(signature)) is not None

    def load_overload(self, signature: Any, context: Any) -> Any:
        data = _KERNELS.load(self._key(signature))
        if data is None:
            return None
        # Loading needs only Numba's runtime. Numba's own cache would also import all typing rules
        # and SciPy's BLAS, which takes longer than everything else in a warm start.
        nrt.rtsys.initialize(context)
        try:
            return compiler.CompileResult._rebuild(context, *pickle.loads(data))
        except Exception:  # unpickling can raise anything
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if (
            not compiled.library.has_dynamic_globals
        ):  # such addresses are valid only in this process
            _KERNELS.store(self._key(signature), serialize.dumps(compiled._reduce()))

    def _key(self, signature: Any) -> Key:
        return _build(), self._fingerprint, *map(str, signature)

    @functools.cached_property
    def _fingerprint(self) -> str:
        return fingerprint(self._dispatcher)


@contextlib.contextmanager
def compile_lock() -> Iterator[None]:
    """Wait for any other process that compiles the same build."""
    from filelock import FileLock  # slow to import, and only a compile needs it

    folder = cache_folder() / _KERNELS.name
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # without a cache folder, no lock is needed
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / f"{_build()}.lock"))
        yield


@functools.cache
def _build() -> str:
    """A digest of the system, the processor and its features, the compiler and its settings."""
    facts = (
        registry.cpu_target.target_context.codegen().magic_tuple(),
        (sys.version, numba.__version__, llvmlite.__version__, np.__version__),
        [getattr(numba.config, name) or 0 for name in _SETTINGS],
        [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))],
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]

"""The disk cache of compiled code: one file for each function, version of its code, and build.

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

import llvmlite
import numba
import numpy as np
from numba.core import registry

from potion_ai.engine.compiler.translate import Code
from potion_ai.support.cache import Cache
from potion_ai.support.files.folders import cache_folder

# A build has about 250 functions, so dozens of machines and versions fit side by side.
_KERNELS = Cache("kernels", max_entries=8192)
_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT")


def load_code(symbol: str) -> Code | None:
    """The cached code of a function for this build, or None if it is missing or damaged."""
    data = _KERNELS.load((_build(), symbol))
    return None if data is None else Code(*pickle.loads(data))


def store_code(symbol: str, code: Code) -> None:
    if not code.has_addresses:
        _KERNELS.store((_build(), symbol), pickle.dumps(tuple(code)))


def is_writable() -> bool:
    """Whether code can be stored, so that other processes can compile for this one."""
    return _KERNELS.store((_build(), "probe"))


@contextlib.contextmanager
def claim(symbol: str, seconds: float) -> Iterator[bool]:
    """Reserve the compile of a function. Yield False if another process keeps it for `seconds`."""
    from filelock import FileLock, Timeout  # slow to import, and only a compile needs it

    path = cache_folder() / _KERNELS.name / f"{_build()}-{symbol.rpartition('.')[2]}.lock"
    with contextlib.ExitStack() as stack:
        is_free = True
        try:
            stack.enter_context(FileLock(path, timeout=seconds))
        except OSError as error:  # where locks do not work, every process may compile
            is_free = not isinstance(error, Timeout)
        yield is_free
    if is_free:
        with contextlib.suppress(OSError):
            path.unlink()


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

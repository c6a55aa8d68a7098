"""Compiling the kernels in advance. `python -P -m bots.kernels` does it in a separate process.

This covers the game, the game loop, the built-in bots, and any other entries that the caller has
imported.
"""

import importlib
from collections.abc import Collection

from bots.specs.kinds import KINDS
from potion_ai.engine.compiler import jit
from potion_ai.support.progress import Progress


def is_prepared(kinds: Collection[str] | None = None) -> bool:
    """True if these kinds of bot are compiled. By default, check all bots and the analyzer."""
    _register_entries(kinds)
    return jit.is_compiled()


def prepare(progress: Progress | None = None, kinds: Collection[str] | None = None) -> None:
    """Compile what the cache lacks. Call it before starting workers, and before any clock."""
    _register_entries(kinds)
    jit.compile_entries(progress)


def _register_entries(kinds: Collection[str] | None) -> None:
    """Import the modules whose entries are needed. Importing an entry registers it."""
    if kinds is None:
        importlib.import_module("bots.analysis.search_analyzer")
        importlib.import_module("bots.play.luck_meter")
    importlib.import_module("bots.play.lineup")
    for kind in KINDS if kinds is None else kinds:
        KINDS[kind].factory()


if __name__ == "__main__":
    prepare(lambda done, total: print(done, total, flush=True))

"""The one-time compile: `python -P -m bots.kernels` does it in its own process.

It covers the game, the game loop, the built-in bots, and any other entries that the caller has
imported.
"""

import importlib
from collections.abc import Collection

from bots.specs.kinds import KINDS
from potion_ai.engine.compiler import jit


def is_prepared(kinds: Collection[str] | None = None) -> bool:
    """Whether these kinds of bot, or all of them and reviews too, can start without compiling."""
    _import(kinds)
    return jit.is_compiled()


def prepare(progress: jit.Progress | None = None, kinds: Collection[str] | None = None) -> None:
    """Compile what the cache lacks. Call it before starting workers, and before any clock."""
    _import(kinds)
    jit.compile_entries(progress)


def _import(kinds: Collection[str] | None) -> None:
    if kinds is None:
        importlib.import_module("bots.analysis.search_analyzer")
        importlib.import_module("bots.play.luck")
    importlib.import_module("bots.play.lineup")
    for kind in KINDS if kinds is None else kinds:
        KINDS[kind].maker()


if __name__ == "__main__":
    prepare(lambda done, total: print(done, total, flush=True))

"""The one-time compile of every kernel: `python -P -m bots.kernels` does it in its own process."""

import importlib

from potion_ai.engine.compiler import jit

_MODULES = (
    "potion_ai.engine.calls",
    "bots.search.deepening",
    "bots.search.mcts",
    "bots.search.playouts",
)


def is_prepared() -> bool:
    """Whether the game and every built-in bot can start without compiling."""
    _import_entries()
    return jit.is_compiled()


def prepare(progress: jit.Progress | None = None) -> None:
    """Compile what the cache lacks. Call it before starting workers, and before any clock."""
    _import_entries()
    jit.compile_entries(progress)


def _import_entries() -> None:
    for module in _MODULES:
        importlib.import_module(module)


if __name__ == "__main__":
    prepare(lambda done, total: print(done, total, flush=True))

"""The one-time compile: `python -P -m bots.kernels` does it in its own process.

It covers the game, the built-in bots, and any other entries that the caller has imported.
"""

import importlib
import pkgutil

from bots import players
from potion_ai.engine.compiler import jit


def is_prepared() -> bool:
    """Whether the game and every built-in bot can start without compiling."""
    _import_players()
    return jit.is_compiled()


def prepare(progress: jit.Progress | None = None) -> None:
    """Compile what the cache lacks. Call it before starting workers, and before any clock."""
    _import_players()
    jit.compile_entries(progress)


def _import_players() -> None:
    for module in pkgutil.iter_modules(players.__path__, f"{players.__name__}."):
        importlib.import_module(module.name)


if __name__ == "__main__":
    prepare(lambda done, total: print(done, total, flush=True))

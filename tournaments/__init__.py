"""Tournaments. The names in `__all__` are public; submodules are private."""

from typing import TYPE_CHECKING

from potion_ai.support.lazy_imports import lazy_names

if TYPE_CHECKING:
    from tournaments.planning.plan import Plan
    from tournaments.results.folder import Status
    from tournaments.run import run_tournament
else:
    __getattr__ = lazy_names(
        __name__,
        {"results.folder": "Status", "planning.plan": "Plan", "run": "run_tournament"},
    )

__all__ = ["Plan", "Status", "run_tournament"]

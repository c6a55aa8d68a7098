"""Tournaments. The names in `__all__` are public; submodules are private."""

from typing import TYPE_CHECKING

from potion_ai.support.lazy_imports import lazy_names

if TYPE_CHECKING:
    from tournaments.analysis.scouting.models import learn_player
    from tournaments.planning.plan import Plan
    from tournaments.practice.profile import profile_player
    from tournaments.results.folder import Status
    from tournaments.run import run_tournament
    from tournaments.stats.standings import read_standings
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "results.folder": "Status",
            "planning.plan": "Plan",
            "run": "run_tournament",
            "analysis.scouting.models": "learn_player",
            "practice.profile": "profile_player",
            "stats.standings": "read_standings",
        },
    )

__all__ = ["Plan", "Status", "learn_player", "profile_player", "read_standings", "run_tournament"]

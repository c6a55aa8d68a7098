"""The bots and their analysis tools. The names in `__all__` are public; submodules are private."""

from typing import TYPE_CHECKING

from potion_ai.support.lazy_imports import lazy_names

if TYPE_CHECKING:
    from bots.analysis.rollouts import rollout
    from bots.analysis.win_chances import evaluate
    from bots.create import create_bot
    from bots.external.faults import BotError
    from bots.opponents.model import load_model
    from bots.review import review_game
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "external.faults": "BotError",
            "create": "create_bot",
            "analysis.win_chances": "evaluate",
            "analysis.rollouts": "rollout",
            "review": "review_game",
            "opponents.model": "load_model",
        },
    )

__all__ = ["BotError", "create_bot", "evaluate", "load_model", "review_game", "rollout"]

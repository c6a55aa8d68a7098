"""Players. The names in `__all__` are public; submodules are private."""

from typing import TYPE_CHECKING

from potion_ai.lazy import lazy_names

if TYPE_CHECKING:
    from bots.evaluator import evaluate
    from bots.plugins.faults import BotError
    from bots.rollouts import rollout
    from bots.spec import create_bot
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "plugins.faults": "BotError",
            "spec": "create_bot",
            "evaluator": "evaluate",
            "rollouts": "rollout",
        },
    )

__all__ = ["BotError", "create_bot", "evaluate", "rollout"]

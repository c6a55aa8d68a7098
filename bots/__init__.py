"""Players. The names in `__all__` are public; submodules are private."""

from typing import TYPE_CHECKING

from potion_ai.lazy import lazy_names

if TYPE_CHECKING:
    from bots.plugins.faults import BotError
    from bots.spec import create_bot
else:
    __getattr__ = lazy_names(__name__, {"plugins.faults": "BotError", "spec": "create_bot"})

__all__ = ["BotError", "create_bot"]

"""Looking through saved games: the list, the replay, and writing on it."""

from typing import TYPE_CHECKING

from potion_ai.lazy import lazy_names

if TYPE_CHECKING:
    from tui.replay.list_screen import GameListScreen
    from tui.replay.screen import ReplayScreen
else:
    __getattr__ = lazy_names(__name__, {"list_screen": "GameListScreen", "screen": "ReplayScreen"})

__all__ = ["GameListScreen", "ReplayScreen"]

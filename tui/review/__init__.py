"""The analyzer in the app: a game's review, its errors as puzzles, and a player's profile."""

from typing import TYPE_CHECKING

from potion_ai.lazy import lazy_names

if TYPE_CHECKING:
    from tui.review.profile_screen import ProfileScreen
    from tui.review.reports import LuckScreen
    from tui.review.screen import ReviewScreen
else:
    __getattr__ = lazy_names(
        __name__,
        {"profile_screen": "ProfileScreen", "reports": "LuckScreen", "screen": "ReviewScreen"},
    )

__all__ = ["LuckScreen", "ProfileScreen", "ReviewScreen"]

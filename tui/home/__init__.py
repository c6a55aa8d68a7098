"""The home screen."""

from tui.home.screen import HomeScreen

__all__ = ["HomeScreen"]

"""Starting tournaments, and watching them run."""

from tui.watch.list_screen import TournamentsScreen
from tui.watch.screen import WatchScreen

__all__ = ["TournamentsScreen", "WatchScreen"]

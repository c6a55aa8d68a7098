"""What every screen shares: the theme, base screens, dialogs, settings and background work."""

from tui.shell.dialogs import Confirm, Dialog, Notice
from tui.shell.screen import PotionScreen
from tui.shell.text import plain
from tui.shell.thinking import off_thread

__all__ = ["Confirm", "Dialog", "Notice", "PotionScreen", "off_thread", "plain"]

"""What every screen shares: the theme, base screens, dialogs, settings and background work."""

from tui.common.background import off_thread
from tui.common.dialogs import Confirm, Dialog, Notice
from tui.common.screen import PotionScreen
from tui.common.text import safe_content

__all__ = ["Confirm", "Dialog", "Notice", "PotionScreen", "off_thread", "safe_content"]

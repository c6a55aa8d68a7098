"""The home screen."""

from tui.shell import PotionScreen


class HomeScreen(PotionScreen):
    def action_back(self) -> None:
        self.app.exit()

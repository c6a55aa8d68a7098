"""The only module that creates and opens screens.

Each screen is imported when it is first opened, so that the home screen appears before NumPy and
Numba are loaded.
"""

import pkgutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual import work
from textual.screen import Screen

from potion_ai import InputError
from potion_ai.records.app_tags import PERSON
from tui.common import Confirm, Notice, destinations
from tui.common.base_app import BaseApp
from tui.common.compiling import Compiling
from tui.common.destinations import Destination, Page
from tui.home.screen import HomeScreen

if TYPE_CHECKING:
    from tui.play.live_game import LiveGame

MakeScreen = Callable[[], Screen[Any] | None]
# The class of each page's screen. It is called with the page's fields as keyword arguments.
SCREENS: dict[type[Page], str] = {
    destinations.AnalysisBoard: "tui.analysis.screen:AnalysisScreen",
    destinations.Balance: "tui.balance.screen:BalanceScreen",
    destinations.DailyPuzzle: "tui.puzzles.screen:DailyPuzzleScreen",
    destinations.GameList: "tui.replay.list_screen:GameListScreen",
    destinations.Luck: "tui.profile.screen:LuckScreen",
    destinations.Practice: "tui.puzzles.choice_screen:PracticeScreen",
    destinations.Profile: "tui.profile.screen:ProfileScreen",
    destinations.Puzzles: "tui.puzzles.screen:PuzzleScreen",
    destinations.Replay: "tui.replay.screen:ReplayScreen",
    destinations.Review: "tui.review.screen:ReviewScreen",
    destinations.Tournaments: "tui.watch.list_screen:TournamentsScreen",
    destinations.Watch: "tui.watch.screen:WatchScreen",
}


class NavigatingApp(BaseApp):
    """Manages the app's stack of screens. Each screen opens its own dialogs."""

    def open_first(self, first_screen: Screen[Any] | MakeScreen | None) -> None:
        if first_screen is None:
            self.push_screen(HomeScreen())
        elif isinstance(first_screen, Screen):
            self.push_screen(first_screen)
        else:
            self._show_when_ready(first_screen)

    def open(
        self, destination: Destination, *, replace: bool = False, at_once: bool = False
    ) -> None:
        if at_once:
            self._show(self._make(destination, replace), replace)
        else:
            self._show_when_ready(partial(self._make, destination, replace), replace)

    def go_back(self) -> None:
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.switch_screen(HomeScreen())

    def _show(self, screen: Screen[Any] | None, replace: bool) -> None:
        if screen:
            (self.switch_screen if replace else self.push_screen)(screen)

    @work(exclusive=True, group="open")
    async def _show_when_ready(self, make_screen: MakeScreen, replace: bool = False) -> None:
        await self.engine_checked.wait()
        if not self.engine_is_ready:
            await self.push_screen_wait(Compiling())
        if self.engine_is_ready:
            try:
                screen = make_screen()
            except (InputError, OSError) as error:
                await self.push_screen_wait(Notice("Cannot open this screen", error))
            else:
                self._show(screen, replace)
        if len(self.screen_stack) == 1:
            self.push_screen(HomeScreen())

    def _make(self, destination: Destination, replace: bool) -> Screen[Any] | None:
        """Create the screen, or return None if a dialog comes first and opens the screen later."""
        match destination:
            case destinations.NewGame():
                from tui.play.new_game import NewGameDialog

                self.ask(NewGameDialog(destination), partial(self._play, replace=replace))
                return None
            case destinations.Challenge(spec, rules):
                from tui.play.live_game import LiveGame
                from tui.play.players import seat_players

                seats = [PERSON, *[spec] * (rules.players - 1)]
                live = LiveGame.begin(seat_players(seats, self.settings.name), rules)
                live.match = []
                return play_screen(live)
            case destinations.Message():
                from tui.play.messages import ReceiveDialog

                self.ask(ReceiveDialog(), partial(self.open, replace=replace))
                return None
            case destinations.Lesson():
                from tui.play.lesson import begin_lesson

                is_fair = self.settings.rules == ["fair"]
                return play_screen(begin_lesson(self.settings.name, is_fair))
            case destinations.UnfinishedGame(path, game_id):
                return self._continue_game(path, game_id, replace)
            case destinations.Rematch():
                from tui.play.screen import PlayScreen

                top = self.screen
                return play_screen(top.live.rematch()) if isinstance(top, PlayScreen) else None
            case _:
                return screen_for(destination)

    def _play(self, live: "LiveGame", replace: bool = False) -> None:
        self._show_when_ready(partial(play_screen, live), replace)

    def _continue_game(self, path: Path, game_id: str, replace: bool) -> Screen[Any] | None:
        """Resume a saved game. If it names an external bot, ask before running that bot's code."""
        from tui.play.live_game import LiveGame
        from tui.play.screen import PlayScreen

        live = LiveGame.load(path, game_id)
        if replace and isinstance(self.screen, PlayScreen):
            self.screen.live.release()  # a friend's reply reopens the game that is on screen
        if not (specs := live.external_bots):
            return play_screen(live)

        listed = "\n".join(f"  {' '.join(spec.split())}" for spec in dict.fromkeys(specs))
        text = (
            f"This saved game names a bot that is not built in:\n\n{listed}\n\nfrom the folder "
            f"{live.folder}\n\nIts code would run with all your permissions. "
            "Continue only if you trust it."
        )
        self.confirm(
            Confirm("Run this code?", text, "Run it", careful=True), lambda: self._play(live)
        )
        return None


def screen_for(page: Page) -> Screen[Any]:
    screen_class: type[Screen[Any]] = pkgutil.resolve_name(SCREENS[type(page)])
    return screen_class(**vars(page))


def play_screen(live: "LiveGame") -> Screen[Any]:
    from tui.play.screen import PlayScreen

    return PlayScreen(live)

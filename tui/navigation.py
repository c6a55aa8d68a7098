"""The only module that creates and opens screens.

Each screen is imported when it is first opened, so that the home screen appears before NumPy and
Numba are loaded.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, assert_never

from textual.screen import Screen

from potion_ai import InputError
from tui.common import Confirm, Notice, destinations
from tui.common.base_app import BaseApp
from tui.common.compiling import Compiling
from tui.common.destinations import Destination, Page
from tui.home.screen import HomeScreen

if TYPE_CHECKING:
    from potion_ai import Position
    from tui.play.live_game import LiveGame

MakeScreen = Callable[[], Screen[Any] | None]


class Navigator:
    """Manages the app's stack of screens. Each screen opens its own dialogs."""

    def __init__(self, app: BaseApp) -> None:
        self._app = app

    def start(self, first_screen: Screen[Any] | MakeScreen | None) -> None:
        if first_screen is None:
            self._app.push_screen(HomeScreen())
        elif isinstance(first_screen, Screen):
            self._app.push_screen(first_screen)
        else:
            self._show_when_ready(first_screen)

    def open(self, destination: Destination, *, replace: bool, at_once: bool) -> None:
        make_screen = partial(self._make, destination, replace)
        if at_once:
            self._show(make_screen(), replace)
        else:
            self._show_when_ready(make_screen, replace)

    def go_back(self) -> None:
        if len(self._app.screen_stack) > 2:
            self._app.pop_screen()
        else:
            self._app.switch_screen(HomeScreen())

    def _show(self, screen: Screen[Any] | None, replace: bool) -> None:
        if screen:
            (self._app.switch_screen if replace else self._app.push_screen)(screen)

    def _show_when_ready(self, make_screen: MakeScreen, replace: bool = False) -> None:
        app = self._app

        async def wait_and_show() -> None:
            await app.engine_checked.wait()
            if not app.engine_is_ready:
                await app.push_screen_wait(Compiling())
            if app.engine_is_ready:
                try:
                    screen = make_screen()
                except (InputError, OSError) as error:
                    await app.push_screen_wait(Notice("Cannot open this screen", error))
                else:
                    self._show(screen, replace)
            if len(app.screen_stack) == 1:
                app.push_screen(HomeScreen())

        app.run_worker(wait_and_show, group="open", exclusive=True)  # type: ignore[arg-type]

    def _make(self, destination: Destination, replace: bool) -> Screen[Any] | None:
        """Create the screen, or return None if a dialog comes first and opens the screen later."""
        match destination:
            case destinations.NewGame(start):
                self._ask_who_plays(start, replace)
                return None
            case destinations.Lesson():
                from tui.play.lesson import begin_lesson

                return play_screen(begin_lesson(self._app.settings.name))
            case destinations.UnfinishedGame(path, game_id):
                return self._continue_game(path, game_id)
            case destinations.Rematch():
                from tui.play.screen import PlayScreen

                top = self._app.screen
                return play_screen(top.live.rematch()) if isinstance(top, PlayScreen) else None
            case _:
                return screen_for(destination)

    def _ask_who_plays(self, start: "Position | None", replace: bool) -> None:
        from tui.play.new_game import NewGameDialog

        def begin(live: "LiveGame | None") -> None:
            if live:
                self._show_when_ready(partial(play_screen, live), replace)

        self._app.push_screen(NewGameDialog(start), begin)

    def _continue_game(self, path: Path, game_id: str) -> Screen[Any] | None:
        """Resume a saved game. If it names an external bot, ask before running that bot's code."""
        from tui.play.live_game import LiveGame

        live = LiveGame.load(path, game_id)
        if not (specs := live.external_bots):
            return play_screen(live)

        def begin(agreed: bool | None) -> None:
            if agreed:
                self._show_when_ready(partial(play_screen, live))

        listed = "\n".join(f"  {' '.join(spec.split())}" for spec in dict.fromkeys(specs))
        text = (
            f"This saved game names a bot that is not built in:\n\n{listed}\n\nfrom the folder "
            f"{live.folder}\n\nIts code would run with all your permissions. "
            "Continue only if you trust it."
        )
        self._app.push_screen(Confirm("Run this code?", text, "Run it", careful=True), begin)
        return None


def screen_for(page: Page) -> Screen[Any]:
    match page:
        case destinations.GameList(source):
            from tui.replay.list_screen import GameListScreen

            return GameListScreen(source)
        case destinations.Replay(source, game, move):
            from tui.replay.screen import ReplayScreen

            return ReplayScreen(source, game, move)
        case destinations.Review(source, game, move):
            from tui.review.screen import ReviewScreen

            return ReviewScreen(source, game, move)
        case destinations.Puzzles(title, puzzles, on_first_try):
            from tui.puzzles.screen import PuzzleScreen

            return PuzzleScreen(title, puzzles, on_first_try)
        case destinations.Practice():
            from tui.puzzles.choice_screen import PracticeScreen

            return PracticeScreen()
        case destinations.AnalysisBoard(start):
            from tui.analysis.screen import AnalysisScreen

            return AnalysisScreen(start)
        case destinations.Profile(path, name):
            from tui.profile.screen import ProfileScreen

            return ProfileScreen(path, name)
        case destinations.Luck(path):
            from tui.profile.screen import LuckScreen

            return LuckScreen(path)
        case destinations.Tournaments():
            from tui.watch.list_screen import TournamentsScreen

            return TournamentsScreen()
        case destinations.Watch(folder):
            from tui.watch.screen import WatchScreen

            return WatchScreen(folder)
        case destinations.Balance():
            from tui.balance.screen import BalanceScreen

            return BalanceScreen()
        case _:
            assert_never(page)


def play_screen(live: "LiveGame") -> Screen[Any]:
    from tui.play.screen import PlayScreen

    return PlayScreen(live)

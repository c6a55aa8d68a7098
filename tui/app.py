"""The terminal app: start-up, loading the engine, and quitting."""

import asyncio
import signal
from typing import Any

from textual import work
from textual.binding import Binding
from textual.screen import Screen

from bots.processes.system import native
from potion_ai import InputError
from tui.common.compiling import prepare_engine
from tui.common.dialogs import BaseScreen, ConfirmLoss
from tui.common.settings import Settings
from tui.common.theme import NAMED_COLOURS, THEME
from tui.navigation import MakeScreen, NavigatingApp

INTERRUPTED = 130


class PotionApp(NavigatingApp):
    """Opens on the home screen, or on `first_screen`.

    `first_screen` may be a function such as `lambda: ReplayScreen(path, game_id)`, which is called
    once the engine is compiled. Commands start the app with `run_app`.
    """

    TITLE = "Potion AI"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
        Binding("ctrl+c", "interrupt", "Quit", show=False, priority=True),
    ]

    def __init__(self, first_screen: Screen[Any] | MakeScreen | None = None) -> None:
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.ansi_theme_dark = NAMED_COLOURS
        self._first_screen = first_screen
        self._quit_question: ConfirmLoss | None = None

    def on_mount(self) -> None:
        if not self.is_headless:
            # A clean exit restores the terminal, and stops the compiler and external bots.
            later = asyncio.get_running_loop().call_soon_threadsafe
            for number in native.STOP_SIGNALS:
                signal.signal(number, lambda number, _: later(self.exit, None, 128 + number))
        try:
            self.settings = Settings.load()
        except InputError as error:
            self.notify(f"{error}. Using the default settings.", severity="warning", timeout=10)
        self.open_first(self._first_screen)
        self.call_after_refresh(self._prepare_engine)

    async def action_quit(self) -> None:
        self._quit(0)

    def action_interrupt(self) -> None:
        self._quit(INTERRUPTED)

    def _quit(self, return_code: int) -> None:
        """Quit, but ask first if any open screen holds unsaved work."""
        if self._quit_question in self.screen_stack:
            return
        screens = (it for it in self.screen_stack if isinstance(it, BaseScreen))
        if unsaved := "\n".join(filter(None, (screen.unsaved_work() for screen in screens))):
            self._quit_question = ConfirmLoss("Quit", unsaved)
            self.confirm(self._quit_question, lambda: self.exit(return_code=return_code))
        else:
            self.exit(return_code=return_code)

    @work(group="engine")
    async def _prepare_engine(self) -> None:
        def progress(done: int, total: int) -> None:
            self.compile_progress = done, total
            self.engine_checked.set()

        await prepare_engine(progress)
        self.compile_progress = None
        self.engine_loaded.set()
        self.engine_checked.set()

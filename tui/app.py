"""The terminal app: it holds the settings and the engine, and opens screens."""

import asyncio
import contextlib
import signal
from collections.abc import Callable
from typing import Any, ClassVar

from textual import events, work
from textual.app import App
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen

from potion_ai.errors import InputError
from potion_ai.text import printable
from tui.shell.dialogs import Notice
from tui.shell.engine import Compiling, prepare_engine
from tui.shell.settings import Settings, settings_file
from tui.shell.theme import NAMED_COLOURS, THEME

INTERRUPTED = 130

MakeScreen = Callable[[], Screen[Any] | None]


class PotionApp(App[None]):
    """Opens on the home screen, or on `first_screen`.

    Give a function that makes the screen, such as `lambda: ReplayScreen(path, game_id)`: it is
    called once the engine is compiled. Commands start the app with `run_app`.
    """

    TITLE = "Potion AI"
    CSS_PATH = "shell/app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q", "quit", "Quit", show=False, priority=True),
        Binding("ctrl+c", "interrupt", "Quit", show=False, priority=True),
    ]

    def __init__(self, first_screen: Screen[Any] | MakeScreen | None = None) -> None:
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.ansi_theme_dark = NAMED_COLOURS
        self.settings = Settings()
        self.engine_is_ready = False
        self.compile_progress: tuple[int, int] | None = None
        self._first_screen = first_screen
        self._engine_checked = asyncio.Event()
        self._touched = asyncio.Event()

    def on_mount(self) -> None:
        if not self.is_headless:
            # Closing in good order restores the terminal, and ends the compiler and users' bots.
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, self.exit, None, 128 + number)
        try:
            self.settings = Settings.load()
        except InputError as error:
            self.notify(f"{error}. The usual settings are in use.", severity="warning", timeout=10)
        if isinstance(self._first_screen, Screen):
            self.push_screen(self._first_screen)
        elif self._first_screen:
            self.open(self._first_screen)
        else:
            self.push_screen(_home())
        self.call_after_refresh(self._prepare_engine)

    @work(exclusive=True, group="open")
    async def open(self, make_screen: MakeScreen, *, replace: bool = False) -> None:
        """Show a screen once the engine is ready. Bad input in making it becomes a message.

        `make_screen` may also open something by itself, and return nothing.
        """
        await self._engine_checked.wait()
        if not self.engine_is_ready:
            await self.push_screen_wait(Compiling())
        if self.engine_is_ready:
            try:
                screen = make_screen()
            except (InputError, OSError) as error:
                await self.push_screen_wait(Notice("That cannot be opened", error))
            else:
                if screen:
                    (self.switch_screen if replace else self.push_screen)(screen)
        if len(self.screen_stack) == 1:
            self.push_screen(_home())

    def go_back(self) -> None:
        """Close the top screen. Behind the first screen lies the home screen."""
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.switch_screen(_home())

    def remember(self, **changes: Any) -> None:
        """Change settings and save them, keeping what another window has saved meanwhile."""
        try:
            self.settings = Settings.load()
        except InputError:
            with contextlib.suppress(OSError):
                settings_file().replace(settings_file().with_suffix(".damaged"))
        for key, value in changes.items():
            setattr(self.settings, key, value)
        try:
            self.settings.save()
        except OSError as error:
            self.notify(f"The settings cannot be saved: {error}", severity="warning")

    async def linger(self, seconds: float) -> bool:
        """Wait between the frames of an animation. False if a key or a click cut it short."""
        self._touched.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._touched.wait()
        return not self._touched.is_set()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            self._touched.set()
        await super().on_event(event)

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Every toast is plain text, whatever widget sends it."""
        message, title = printable(message, lines=True), printable(title)
        super().notify(message, title=title, severity=severity, timeout=timeout, markup=False)

    def action_interrupt(self) -> None:
        self.exit(return_code=INTERRUPTED)

    @work(group="engine")
    async def _prepare_engine(self) -> None:
        def progress(done: int, total: int) -> None:
            self.compile_progress = done, total
            self._engine_checked.set()

        await prepare_engine(progress)
        self.engine_is_ready, self.compile_progress = True, None
        self._engine_checked.set()


def _home() -> Screen[None]:
    from tui.home import HomeScreen

    return HomeScreen()

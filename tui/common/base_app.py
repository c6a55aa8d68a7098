"""The part of the app that screens and widgets may use."""

import asyncio
import contextlib
from collections.abc import Callable, Container
from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.keys import _character_to_key
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.widgets import Input, TextArea

from potion_ai import InputError
from potion_ai.support.display_text import printable
from potion_ai.support.typed_input import normalize_input
from tui.common.destinations import Destination
from tui.common.settings import Settings

Answer = TypeVar("Answer")


class BaseApp(App[None]):
    """Holds the settings and the engine's state. `NavigatingApp` opens the screens."""

    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings()
        self.engine_loaded = asyncio.Event()
        self.engine_checked = asyncio.Event()  # set once we know whether a compile is needed
        self.compile_progress: tuple[int, int] | None = None
        self._user_acted = asyncio.Event()

    @property
    def engine_is_ready(self) -> bool:
        return self.engine_loaded.is_set()

    def open(
        self, destination: Destination, *, replace: bool = False, at_once: bool = False
    ) -> None:
        """Open a screen once the engine is ready. An InputError is shown as a message.

        `at_once` skips the wait. Use it only for a screen that cannot fail to open, and that either
        needs no engine or is opened when the engine is loaded.
        """
        raise NotImplementedError

    def go_back(self) -> None:
        """Close the top screen. Going back from the first screen opens the home screen."""
        raise NotImplementedError

    def ask(self, dialog: Screen[Answer | None], on_answer: Callable[[Answer], object]) -> None:
        """Open a dialog, and pass its answer to `on_answer` unless the user cancels."""

        def on_close(answer: Answer | None) -> None:
            if answer is not None:
                on_answer(answer)

        self.push_screen(dialog, on_close)

    def confirm(self, question: Screen[bool | None], on_yes: Callable[[], object]) -> None:
        self.ask(question, lambda agreed: on_yes() if agreed else None)

    def remember(self, **changes: Any) -> None:
        """Change settings and save them. Pass only the settings that the user has changed."""
        try:
            self.settings.change(**changes)
        except (InputError, OSError) as error:
            self.notify(f"The settings cannot be saved: {error}", severity="warning")

    def copy_position(self, position: object) -> None:
        self.copy_to_clipboard(str(position))
        self.notify(str(position), title="Position copied")

    async def wait_for_frame(self, seconds: float) -> bool:
        """Wait between the frames of an animation. Return False if a key or a click interrupts."""
        self._user_acted.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._user_acted.wait()
        return not self._user_acted.is_set()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            self._user_acted.set()
        if (
            isinstance(event, events.Key)
            and not event.is_forwarded
            and not isinstance(self.focused, Input | TextArea)
        ):
            event = _normalize_key(event, self.screen.active_bindings)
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
        """Show a notification, always as plain text and never as markup."""
        message, title = printable(message, lines=True), printable(title)
        super().notify(message, title=title, severity=severity, timeout=timeout, markup=False)


# The Latin letter on the same key of the standard Persian layout. Two Arabic forms are included.
_PERSIAN_TO_LATIN = dict(
    zip("ضصثقفغعهخحشسیبلاتنمظطزرذدپيجچو", "qwertyuiopasdfghjklzxcvbnmd[],", strict=True)
)


def _normalize_key(event: events.Key, bound: Container[str]) -> events.Key:
    """Translate an unbound key typed with Caps Lock or a Persian layout to lower-case Latin."""
    typed = event.character or ""
    latin = _PERSIAN_TO_LATIN.get(typed) or normalize_input(typed).lower()
    if event.key in bound or not event.is_printable or len(latin) != 1 or latin == typed:
        return event
    return events.Key(_character_to_key(latin), latin)

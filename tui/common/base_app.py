"""The app as its screens and widgets know it."""

import asyncio
import contextlib
from collections.abc import Container
from typing import Any

from textual import events
from textual.app import App
from textual.keys import _character_to_key
from textual.notifications import SeverityLevel
from textual.widgets import Input, TextArea

from potion_ai.errors import InputError
from potion_ai.support.display_text import printable
from potion_ai.support.typed_input import normalize_input
from tui.common.destinations import Destination
from tui.common.settings import Settings


class BaseApp(App[None]):
    """Holds the settings and the engine's state. `PotionApp` adds the ways between screens."""

    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings()
        self.engine_is_ready = False
        self.engine_checked = asyncio.Event()  # set once it is ready, or known to need a compile
        self.compile_progress: tuple[int, int] | None = None
        self._touched = asyncio.Event()

    def open(
        self, destination: Destination, *, replace: bool = False, at_once: bool = False
    ) -> None:
        """Go there once the engine is ready. Bad input in making the screen becomes a message.

        `at_once` is for a screen that cannot fail, and needs no engine or is sure to have one.
        """
        raise NotImplementedError

    def go_back(self) -> None:
        """Close the top screen. Behind the first screen lies the home screen."""
        raise NotImplementedError

    def remember(self, **changes: Any) -> None:
        """Change settings and save them. Pass only those that the person has changed."""
        try:
            self.settings.change(**changes)
        except (InputError, OSError) as error:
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
        if (
            isinstance(event, events.Key)
            and not event.is_forwarded
            and not isinstance(self.focused, Input | TextArea)
        ):
            event = as_meant(event, self.screen.active_bindings)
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


# By their places on the standard Persian layout, with the Arabic forms of two letters.
_LATIN = dict(zip("ضصثقفغعهخحشسیبلاتنمظطزرذدپيجچو", "qwertyuiopasdfghjklzxcvbnmd[],", strict=True))


def as_meant(event: events.Key, bound: Container[str]) -> events.Key:
    """For a key that nothing is bound to as it came."""
    typed = event.character or ""
    meant = _LATIN.get(typed) or normalize_input(typed).lower()
    if event.key in bound or not event.is_printable or len(meant) != 1 or meant == typed:
        return event
    return events.Key(_character_to_key(meant), meant)

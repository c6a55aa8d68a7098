"""Boxes that ask or tell something over a screen."""

from typing import ClassVar, TypeVar

from textual import events, getters, messages
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from tui.common.base_app import BaseApp
from tui.common.text import safe_content
from tui.common.too_small import TooSmall

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """A titled box. Write `compose_body`, and close with `answer(value)`; Escape answers None.

    The box is `#dialog`, 64 columns wide unless a subclass's CSS says otherwise.
    """

    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 60%; }
    Dialog #dialog {
        width: 64;
        height: auto;
        max-width: 100%;
        max-height: 100%;
        padding: 1 2;
        background: $surface;
        border: round $primary;
        border-title-style: bold;
        border-subtitle-color: $text-muted;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "Close"),
        Binding("left,up", "app.focus_previous", show=False),
        Binding("right,down", "app.focus_next", show=False),
    ]

    app = getters.app(BaseApp)

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.title = title

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="dialog", can_focus=False) as box:
            box.border_title = safe_content(self.title)
            yield from self.compose_body()
        yield TooSmall()

    def compose_body(self) -> ComposeResult:
        yield from ()

    def on_resize(self, event: events.Resize) -> None:
        for cover in self.query(TooSmall):
            cover.fit(*event.size)

    async def on_prune(self, event: messages.Prune) -> None:
        self.workers.cancel_node(self)  # before its widgets go, as on a screen

    def unsaved_work(self) -> str:
        """A sentence about what quitting now would lose, or "" if nothing."""
        return ""

    def answer(self, value: Answer | None) -> None:
        """Close the dialog. A second key that was already on its way changes nothing."""
        if self.is_active:
            self.dismiss(value)

    def action_cancel(self) -> None:
        self.answer(None)


def buttons(**labels: str) -> HorizontalGroup:
    """A row of buttons from `id="Label"` pairs; the first is the usual choice."""
    row = (
        Button(safe_content(label), "default" if index else "primary", id=key, compact=True)
        for index, (key, label) in enumerate(labels.items())
    )
    return HorizontalGroup(*row, classes="buttons")


class Confirm(Dialog[bool]):
    """A question. With `careful`, Enter alone says no."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "reply(True)", "Yes"),
        Binding("n", "reply(False)", "No"),
    ]

    def __init__(
        self, title: str, text: str, yes: str = "Yes", no: str = "Cancel", *, careful: bool = False
    ) -> None:
        super().__init__(title)
        self.text = text
        self._labels = {"no": no, "yes": yes} if careful else {"yes": yes, "no": no}

    def compose_body(self) -> ComposeResult:
        yield Static(safe_content(self.text, lines=True))
        yield buttons(**self._labels)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.id == "yes")

    def action_reply(self, agreed: bool) -> None:
        self.answer(agreed)


class ConfirmLoss(Confirm):
    """Asks before `verb`, such as "Quit", loses unsaved work."""

    # Quitting must stay possible in a terminal of any size.
    DEFAULT_CSS = "ConfirmLoss TooSmall { visibility: hidden; }"

    def __init__(self, verb: str, unsaved_work: str) -> None:
        super().__init__(f"{verb}?", unsaved_work, f"{verb} anyway", careful=True)

    def on_mount(self) -> None:
        self.query_one("#dialog").border_subtitle = "y yes · n no"


class Notice(Dialog[None]):
    """A message that is too long or too important for a toast."""

    def __init__(self, title: str, text: object) -> None:
        super().__init__(title)
        self.text = str(text)

    def compose_body(self) -> ComposeResult:
        yield Static(safe_content(self.text, lines=True))
        yield buttons(ok="OK")

    def on_button_pressed(self) -> None:
        self.answer(None)

"""The dialogs that many screens use, and their base class."""

from collections.abc import Sequence
from typing import ClassVar

from textual import events, getters, messages
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalScroll
from textual.screen import ModalScreen, Screen
from textual.widget import Widget
from textual.widgets import Button, Input, OptionList, Static

from tui.common.base_app import Answer, BaseApp
from tui.common.text import safe_content

MIN_SIZE = (80, 24)


class TooSmall(Static):
    """Covers a screen while the terminal is too small for it."""


class BaseScreen(Screen[Answer]):
    """What full screens and dialogs have in common."""

    app = getters.app(BaseApp)

    def compose_body(self) -> ComposeResult:
        yield from ()

    def unsaved_work(self) -> str:
        """A sentence about what closing this screen would lose, or "" if nothing."""
        return ""

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        for cover in self.query(TooSmall):
            cover.display = width < MIN_SIZE[0] or height < MIN_SIZE[1]
            cover.update(
                f"[b]The terminal is too small[/]\nIt is {width}×{height}; "
                f"please make it {MIN_SIZE[0]}×{MIN_SIZE[1]}.\n[$text-muted]Ctrl+Q quits."
            )

    async def on_prune(self, event: messages.Prune) -> None:
        # Textual cancels workers only after the widgets that they write to are gone.
        self.workers.cancel_node(self)


class Dialog(ModalScreen[Answer | None], BaseScreen[Answer | None]):
    """A titled box around the widgets of `body`, or around those of a subclass's `compose_body`.

    Close it with `answer(value)`. Escape gives None. The box is `#dialog`, 64 columns wide unless
    `width` or a subclass's CSS says otherwise.
    """

    KEY_HINTS: ClassVar[str] = ""  # shown in the bottom border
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
    BINDINGS = [
        Binding("escape", "cancel", "Close"),
        Binding("left,up", "app.focus_previous", show=False),
        Binding("right,down", "app.focus_next", show=False),
    ]

    def __init__(self, title: str = "", *body: Widget, width: int | None = None) -> None:
        super().__init__()
        self.title, self._body, self._width = title or self.TITLE, body, width

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="dialog", can_focus=False) as box:
            box.border_title = safe_content(self.title)
            box.border_subtitle, box.styles.width = self.KEY_HINTS, self._width
            yield from self.compose_body()
        yield TooSmall()

    def compose_body(self) -> ComposeResult:
        yield from self._body

    def answer(self, value: Answer | None) -> None:
        """Close the dialog with `value`. A second call, as from a queued key, does nothing."""
        if self.is_active:
            self.dismiss(value)

    def action_cancel(self) -> None:
        self.answer(None)

    def action_answer(self, value: Answer) -> None:
        self.answer(value)


def buttons(**labels: str) -> HorizontalGroup:
    """A row of buttons from `id="Label"` pairs; the first is the default."""
    row = (
        Button(safe_content(label), "default" if index else "primary", id=key, compact=True)
        for index, (key, label) in enumerate(labels.items())
    )
    return HorizontalGroup(*row, classes="buttons")


class Confirm(Dialog[bool]):
    """A yes-or-no question. With `careful`, the default button is the one for no."""

    BINDINGS = [Binding("y", "answer(True)", "Yes"), Binding("n", "answer(False)", "No")]

    def __init__(
        self, title: str, text: str, yes: str = "Yes", no: str = "Cancel", *, careful: bool = False
    ) -> None:
        labels = {"no": no, "yes": yes} if careful else {"yes": yes, "no": no}
        super().__init__(title, Static(safe_content(text, lines=True)), buttons(**labels))
        self.text = text

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.id == "yes")


class ConfirmLoss(Confirm):
    """Asks for confirmation before an action, such as "Quit", that would lose unsaved work."""

    KEY_HINTS = "y yes · n no"
    # Quitting must stay possible in a terminal of any size.
    DEFAULT_CSS = "ConfirmLoss TooSmall { visibility: hidden; }"

    def __init__(self, verb: str, unsaved_work: str) -> None:
        super().__init__(f"{verb}?", unsaved_work, f"{verb} anyway", careful=True)


class Notice(Dialog[None]):
    """A message that is too long or too important for a notification."""

    def __init__(self, title: str, text: object) -> None:
        super().__init__(title, Static(safe_content(text, lines=True)), buttons(ok="OK"))
        self.text = str(text)

    def on_button_pressed(self) -> None:
        self.answer(None)


class NumberDialog(Dialog[int]):
    """Asks for a number from `low` to `high`."""

    DEFAULT_CSS = "NumberDialog #dialog { width: 40; } NumberDialog Input { background: $panel; }"

    def __init__(self, title: str, low: int, high: int) -> None:
        prompt = Static(f"A number from {low} to {high}", classes="muted")
        super().__init__(title, prompt, Input(restrict=r"\d*", max_length=12, compact=True))
        self._allowed = range(low, high + 1)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value and int(event.value) in self._allowed:
            self.answer(int(event.value))
        else:
            self.query(Static).first().set_classes("error")
            event.input.select_all()


class ChoiceDialog(Dialog[int]):
    """Asks for one of several choices, and returns its index."""

    DEFAULT_CSS = """
    ChoiceDialog OptionList { max-height: 16; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self, title: str, choices: Sequence[str], width: int | None = None) -> None:
        options = (safe_content(choice[:200]) for choice in choices)
        super().__init__(title, OptionList(*options, compact=True), width=width)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(event.option_index)

"""Dialogs that ask for several values."""

import os
from pathlib import Path

from textual import events
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button, Checkbox, Input, Label, Static, TextArea

from potion_ai.errors import InputError, quote
from potion_ai.support.display_text import printable
from tui.common.base_app import Answer
from tui.common.dialogs import Dialog, buttons
from tui.common.text import safe_content

LONGEST_FIELD = 5000


class Field(Input):
    """A one-line input that shows a pasted control character as a visible mark."""

    def __init__(self, id: str, value: object = "", placeholder: str = "") -> None:
        super().__init__(
            printable(value), printable(placeholder), id=id, compact=True, max_length=LONGEST_FIELD
        )

    def on_paste(self, event: events.Paste) -> None:
        """Join the pasted lines, because `Input` would keep only the first one."""
        event.text = " ".join(filter(None, map(str.strip, event.text.splitlines()))) or event.text

    def validate_value(self, value: str) -> str:
        return printable(value)


class TextBox(TextArea):
    """An input of several lines that keeps pasted escape codes from reaching the terminal."""

    def __init__(self, text: str, id: str | None = None) -> None:
        super().__init__(text, id=id, compact=True, highlight_cursor_line=False)

    def on_text_area_changed(self) -> None:
        if (safe := printable(self.text, lines=True)) != self.text:
            cursor, self.text = self.cursor_location, safe
            self.move_cursor(cursor)


class Tick(Checkbox):
    """A checkbox whose state shows in its shape, and not only in its colour."""

    def __init__(self, id: str, label: str, value: bool) -> None:
        super().__init__(label, value, id=id, compact=True)

    @property
    def BUTTON_INNER(self) -> str:  # type: ignore[override]
        return "✓" if self.value else "·"


def row(label: str, *widgets: Widget) -> HorizontalGroup:
    return HorizontalGroup(Label(label), *widgets, classes="row")


class Form(Dialog[Answer]):
    """A dialog with fields. Override `compose_body` and `read`.

    `compose_body` ends with `form_buttons`. `read` returns the answer, or raises an InputError that
    the form shows.
    """

    AUTO_FOCUS = "#submit"
    KEY_HINTS = "tab next field · esc cancel"
    DEFAULT_CSS = """
    Form #dialog { width: 76; }
    Form .row > Label { width: 13; color: $text-muted; }
    Form .row > Input, Form .row > Select { width: 1fr; margin-right: 1; }
    Form .row Input, Form .row SelectCurrent, Form .row Button { background: $panel; }
    Form .row Input, Form .row SelectCurrent { padding: 0 1 !important; }
    Form .row Input:focus, Form .row Select:focus > SelectCurrent, Form .row Button:focus {
        background: $border-blurred;
        text-style: underline;
    }
    Form .row SelectCurrent #label { text-wrap: nowrap; text-overflow: ellipsis; }
    Form .row Button { min-width: 8; margin-right: 1; }
    Form .row Checkbox { background: transparent; }
    Form .gap { margin-top: 1; }
    Form #error-line { display: none; margin-top: 1; color: $error; }
    """
    BINDINGS = [Binding("ctrl+s", "submit", "Done")]

    def read(self) -> Answer:
        raise NotImplementedError

    def form_buttons(self, label: str, **others: str) -> list[Widget]:
        """The hidden line for an error message, and the row of buttons."""
        labels = others | {"cancel": others.get("cancel", "Cancel")}
        return [Static(id="error-line"), buttons(submit=label, **labels)]

    def text(self, id: str) -> str:
        return self.query_one(f"#{id}", Input).value.strip()

    def path(self, id: str) -> Path:
        """The path in a field, without the quotes that a file manager puts around it."""
        text = self.text(id).strip("'\"")
        return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises for an unknown ~user)

    def number(self, id: str) -> int | None:
        """The whole number in a field, or None if the field is empty."""
        try:
            return int(self.text(id)[:400]) if self.text(id) else None
        except ValueError:
            raise InputError(f"{id} must be a whole number, not {quote(self.text(id))}") from None

    def on_input_submitted(self) -> None:
        self.action_submit()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "submit":
            self.action_submit()
        elif event.button.id == "cancel":
            self.answer(None)

    def action_submit(self) -> None:
        if not self.is_active:
            return
        try:
            self.answer(self.read())
        except (InputError, OSError) as error:
            self.show_error(error)

    def show_error(self, error: Exception) -> None:
        line = self.query_one("#error-line", Static)
        line.update(Content.assemble("✗ ", safe_content(error, lines=True)))
        line.display = True
        self.call_after_refresh(line.scroll_visible, animate=False)

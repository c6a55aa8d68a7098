"""Writing a comment."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Button, Static

from potion_ai import InputError
from potion_ai.support.display_text import printable
from tui.common import Confirm, Dialog, safe_content
from tui.common.dialogs import buttons
from tui.common.forms import TextBox


class CommentDialog(Dialog[bool]):
    """Edits `text` and passes it to `save`. If saving fails, the dialog stays open."""

    DEFAULT_CSS = """
    CommentDialog #dialog { width: 76; }
    CommentDialog TextArea { height: 12; background: $panel; }
    """
    # No priority: the key would then be handled before text that is still queued for the editor.
    BINDINGS = [Binding("ctrl+s", "save", "Save")]

    def __init__(self, title: str, text: str, save: Callable[[str], object]) -> None:
        super().__init__(title)
        self._shown = printable(text, lines=True)
        self._save = save
        self._editor = TextBox(self._shown)

    def compose_body(self) -> ComposeResult:
        yield self._editor
        yield Static(id="fault", classes="error")
        yield buttons(save="Save", cancel="Cancel")

    def on_mount(self) -> None:
        emptied = " · saving an empty comment deletes it" if self._shown else ""
        self.query_one("#dialog").border_subtitle = f"ctrl+s saves{emptied}"
        self._editor.move_cursor(self._editor.document.end)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "save":
            self.action_save()
        else:
            self.action_cancel()

    def unsaved_work(self) -> str:
        return "The comment is not saved; Ctrl+S saves it." if self._has_changed else ""

    def action_save(self) -> None:
        if not self.is_active:
            return
        try:
            if self._has_changed:
                self._save(self._editor.text.rstrip())
        except (InputError, OSError) as error:
            self.query_one("#fault", Static).update(safe_content(f"Not saved: {error}"))
        else:
            self.answer(self._has_changed)

    def action_cancel(self) -> None:
        if not self._has_changed:
            self.answer(None)
            return
        text = "Throw away what you wrote?"
        question = Confirm("Not saved", text, "Throw away", "Keep writing", careful=True)
        self.app.confirm(question, lambda: self.call_later(self.answer, None))

    @property
    def _has_changed(self) -> bool:
        return self._editor.text.rstrip() != self._shown.rstrip()

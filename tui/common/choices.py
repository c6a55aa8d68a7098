"""Dialogs that ask for a number, or for one of a few choices."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.widgets import Input, OptionList, Static

from tui.common.dialogs import Dialog
from tui.common.text import safe_content


class NumberDialog(Dialog[int]):
    """Answers a number from `low` to `high`."""

    DEFAULT_CSS = "NumberDialog #dialog { width: 40; } NumberDialog Input { background: $panel; }"

    def __init__(self, title: str, low: int, high: int) -> None:
        super().__init__(title)
        self._allowed = range(low, high + 1)

    def compose_body(self) -> ComposeResult:
        yield Static(f"A number from {self._allowed[0]} to {self._allowed[-1]}", classes="muted")
        yield Input(restrict=r"\d*", max_length=12, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value and int(event.value) in self._allowed:
            self.answer(int(event.value))
        else:
            self.query(Static).first().set_classes("error")
            event.input.select_all()


class ChoiceDialog(Dialog[int]):
    """Answers the place of the chosen line."""

    DEFAULT_CSS = """
    ChoiceDialog OptionList { max-height: 16; text-wrap: nowrap; text-overflow: ellipsis; }
    """

    def __init__(self, title: str, choices: Sequence[str]) -> None:
        super().__init__(title)
        self._choices = choices

    def compose_body(self) -> ComposeResult:
        yield OptionList(*(safe_content(choice[:200]) for choice in self._choices), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(event.option_index)

"""The dialogs at the end of a game, and for a bot that has failed."""

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Button, Static

from potion_ai.records import GameRecord
from potion_ai.support.display_text import printable
from potion_ai.wording import describe_result, score_parts
from tui.common import Dialog, safe_content, theme
from tui.common.dialogs import buttons


def result_line(record: GameRecord) -> str:
    result = describe_result(record.players, record.winners)
    if record.forfeit is None:
        return result
    how = "resigned" if record.ending == "resigned" else f"forfeited ({record.forfeit.reason})"
    return f"{result}: {record.players[record.forfeit.seat]} {how}"


class ResultDialog(Dialog[str]):
    """Shows the score sheet, and returns the name of the play screen's action to run."""

    KEY_HINTS = "v review · m rematch · esc see the board"
    DEFAULT_CSS = """
    ResultDialog #dialog { width: 68; }
    ResultDialog #headline { text-align: center; color: $accent; text-style: bold; }
    ResultDialog #sheet { margin: 1 0; }
    """
    BINDINGS = [
        Binding("v", "answer('review')", "Review"),
        Binding("m", "answer('rematch')", "Rematch"),
        Binding("n", "answer('new_game')", "New game"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, record: GameRecord, remark: str) -> None:
        super().__init__("Game over")
        self.record, self._remark = record, remark

    def compose_body(self) -> ComposeResult:
        yield Static(safe_content(f"♛  {result_line(self.record)}  ♛"), id="headline")
        yield Static(self._sheet(), id="sheet")
        yield Static(safe_content(self._remark, lines=True), classes="muted")
        yield buttons(review="Review", rematch="Rematch", new_game="New game", back="Home")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.id)

    def _sheet(self) -> Table:
        record, rules = self.record, self.record.rules
        points = score_parts(record.positions()[-1])
        parts = {part.capitalize(): points[part] for part in points} | {"Score": record.scores}
        if not rules.marker_points:
            del parts["Markers"]
        if not any(parts["Start"]):
            del parts["Start"]
        sheet = Table(box=None, expand=True, header_style=theme.MUTED, pad_edge=False)
        sheet.add_column(ratio=1, no_wrap=True)
        for heading in parts:
            sheet.add_column(heading, justify="right")
        for seat in sorted(range(rules.players), key=lambda seat: -record.scores[seat]):
            numbers = (str(column[seat]).replace("-", "−") for column in parts.values())
            style = f"bold {theme.ACCENT}" if seat in record.winners else ""
            sheet.add_row(Text(printable(record.players[seat])), *numbers, style=style)
        return sheet


class FaultDialog(Dialog[str]):
    """Shows a bot's error. Returns "retry", "forfeit", or None to leave the game unfinished."""

    AUTO_FOCUS = "#retry"
    DEFAULT_CSS = """
    FaultDialog #dialog { width: 100; border: round $error; }
    FaultDialog #detail { height: auto; max-height: 55vh; margin-top: 1; background: $background; }
    """

    def __init__(self, name: str, error: Exception) -> None:
        super().__init__(
            f"{name} cannot move",
            Static("The bot has been stopped. Trying again reloads its code."),
            VerticalScroll(Static(safe_content(error, lines=True)), id="detail"),
            buttons(retry="Try again", forfeit="Bot forfeits", leave="Leave the game"),
        )

    def on_mount(self) -> None:
        self.query_one("#detail").scroll_end(animate=False)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(None if event.button.id == "leave" else event.button.id)

"""The dialogs of a game by message: sending your move, and opening your friend's."""

from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.widgets import Button, Static

from potion_ai import InputError
from potion_ai.records import GameIndex, GameRecord
from potion_ai.records.app_tags import FRIEND, PERSON
from potion_ai.support.files.folders import data_folder
from potion_ai.text_format.reader import parse_game
from potion_ai.text_format.transfer import export_game, export_text, import_games, import_records
from tui.common import destinations
from tui.common.forms import Field, Form, TextBox, row
from tui.common.settings import games_folder


class SendDialog(Form[None]):
    """Copies the game as text, and offers to save it as a file."""

    TITLE = "Send your move"

    def __init__(self, record: GameRecord, saved: Path) -> None:
        super().__init__()
        self._record, self._saved = record, saved

    def compose_body(self) -> ComposeResult:
        yield Static(
            "The game is copied: paste it into a chat or email. Your friend presses f on the home "
            "screen, and pastes it there. If your terminal cannot copy, save and send a file.\n"
        )
        name = f"{self._record.id[:6]}-move-{len(self._record.moves)}.txt"
        yield row("File", Field("file", data_folder() / "messages" / name))
        yield from self.form_buttons("Save", cancel="Done")

    def on_mount(self) -> None:
        self.app.copy_to_clipboard(export_text(self._record))

    def read(self) -> None:
        export_game(self._record, file := self.path("file"), GameIndex(self._saved))
        self.app.notify(str(file), title="Saved; send this file", timeout=10)


class ReceiveDialog(Form[destinations.Destination]):
    """Saves a friend's message with the user's games, and returns where to go next."""

    TITLE = "Play a friend by message"
    AUTO_FOCUS = "#message"
    DEFAULT_CSS = "ReceiveDialog #message { height: 6; margin: 1 0; background: $panel; }"

    def compose_body(self) -> ComposeResult:
        yield Static("Paste your friend's message here, or name the file that holds it.")
        yield TextBox("", id="message")
        yield row("File", Field("file"))
        yield from self.form_buttons("Open", invite="Invite a friend…")

    def on_paste(self, event: events.Paste) -> None:
        """A paste replaces an earlier one, and needs no further key."""
        if isinstance(self.focused, TextBox):
            self.focused.text = event.text.replace("\r\n", "\n").replace("\r", "\n")
            self.query_one("#file", Field).value = ""
            self.action_submit()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "invite":
            self.answer(destinations.NewGame(seats=(PERSON, FRIEND)))

    def read(self) -> destinations.Destination:
        games_folder().mkdir(parents=True, exist_ok=True)
        if self.text("file"):
            *_, done = import_games(self.path("file"), games_folder())
        elif (text := self.query_one(TextBox).text).strip():
            [done] = import_records([parse_game(text)], games_folder())
        else:
            raise InputError("paste a message, or name a file")
        index = GameIndex(done.file)
        if not index.app_tags(done.number - 1).is_by_message:
            return destinations.Replay(index, done.number - 1)
        self.app.notify("\n".join(done.news) or "This message holds no new move.", timeout=8)
        return destinations.UnfinishedGame(done.file, index.load(done.number - 1).id)

"""The settings dialog."""

from textual.app import ComposeResult
from textual.widgets import Checkbox, Static

from bots.specs.parsing import MAX_NAME
from potion_ai import InputError
from potion_ai.support.files.folders import data_folder
from tui.common.forms import Field, Form, Tick, row
from tui.common.text import safe_content


class SettingsDialog(Form[None]):
    TITLE = "Settings"
    AUTO_FOCUS = "#name"

    def compose_body(self) -> ComposeResult:
        settings = self.app.settings
        yield row("Your name", Field("name", settings.name))
        yield row(
            "Animations", Tick("animations", "Show explosions and refills", settings.animations)
        )
        yield Static(
            safe_content(f"Settings and games are kept in {data_folder()}"), classes="muted gap"
        )
        yield from self.form_buttons("Save")

    def read(self) -> None:
        if len(self.text("name")) > MAX_NAME:
            raise InputError(f"a name has at most {MAX_NAME} characters")
        ticks = {str(box.id): box.value for box in self.query(Checkbox)}
        chosen, shown = {"name": self.text("name") or "You", **ticks}, vars(self.app.settings)
        self.app.remember(**{key: value for key, value in chosen.items() if value != shown[key]})

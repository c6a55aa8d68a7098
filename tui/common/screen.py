"""The base of every full screen."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Footer

from potion_ai import InputError
from potion_ai.support.files.folders import data_folder
from tui.common.dialogs import BaseScreen, ConfirmLoss, Notice, TooSmall
from tui.common.text import safe_content

if TYPE_CHECKING:
    from potion_ai import Rules


class TitleBar(Widget):
    """The screen's `title` and `sub_title`, as text."""

    def on_mount(self) -> None:
        for name in ("title", "sub_title"):
            self.watch(self.screen, name, self._retitle)

    def _retitle(self) -> None:
        self.refresh()

    def render(self) -> Content:
        return Content.assemble(
            ("◆ Potion AI  ", "bold $primary"),
            safe_content(self.screen.title or "", "bold"),
            safe_content(f"  {self.screen.sub_title or ''}", "$text-muted"),
        )


class PotionScreen(BaseScreen[None]):
    """A screen with a title bar, a footer of keys, help, and Escape to go back.

    Override `compose_body` instead of `compose`. `title` and `sub_title` may be any text. `HELP` is
    Markdown that `?` shows above the list of keys. That list uses each binding's `tooltip`, or else
    its description. The screen has the CSS class `-wide` from 120 columns, also `-huge` from 160
    columns, and `-tall` from 36 rows.
    """

    HELP: ClassVar[str] = ""
    HELP_PAGE: ClassVar[str] = "keys"
    BINDINGS = [
        Binding("escape", "back", "Back", key_display="esc"),
        Binding("question_mark,f1", "help", "Help", key_display="?"),
        Binding("q", "app.quit", "Quit", show=False),
    ]

    rules: "Rules | None" = None  # of the game on screen, for the help; a `Board` sets them

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield from self.compose_body()
        yield Footer(compact=True)
        yield TooSmall()

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        self.set_class(width >= 120, "-wide")
        self.set_class(width >= 160, "-huge")
        self.set_class(height >= 36, "-tall")

    def leave(self, go: Callable[[], None]) -> None:
        """Call `go`, which closes this screen. If there is unsaved work, ask first."""
        if unsaved := self.unsaved_work():
            self.app.confirm(ConfirmLoss("Leave", unsaved), go)
        else:
            go()

    def action_back(self) -> None:
        self.leave(self.app.go_back)

    def action_help(self, page: str = "") -> None:
        from tui.common.help import HelpDialog  # its Markdown parser would slow the start

        self.app.push_screen(HelpDialog(self, self.HELP, page or self.HELP_PAGE, self.rules))

    def save_report(self, stem: str, write: Callable[[Path], Path]) -> None:
        """Write an HTML report into the data folder, and show the user its path."""
        try:
            folder = data_folder() / "reports"
            folder.mkdir(parents=True, exist_ok=True)
            path = write(folder / f"{stem}.html")
        except (InputError, OSError) as error:
            self.app.push_screen(Notice("The report could not be written", error))
        else:
            self.app.push_screen(Notice("Report written", f"Open it in a browser:\n{path}"))

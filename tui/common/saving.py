"""Writing a screen's report as HTML."""

from collections.abc import Callable
from pathlib import Path

from potion_ai.errors import InputError
from potion_ai.support.files.folders import data_folder
from tui.common.dialogs import Notice
from tui.common.screen import PotionScreen


def save_report(screen: PotionScreen, stem: str, write: Callable[[Path], Path]) -> None:
    """Write a report among the user's files, and say where."""
    try:
        folder = data_folder() / "reports"
        folder.mkdir(parents=True, exist_ok=True)
        path = write(folder / f"{stem}.html")
    except (InputError, OSError) as error:
        screen.app.push_screen(Notice("The report is not written", error))
    else:
        screen.app.push_screen(Notice("The report is written", f"Open it in a browser:\n{path}"))

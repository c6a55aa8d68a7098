"""The ways into a game."""

from pathlib import Path
from typing import TYPE_CHECKING

from potion_ai import Position
from potion_ai.errors import InputError
from potion_ai.records import GameIndex
from tui.play.lesson import begin_lesson
from tui.play.new_game import NewGameDialog
from tui.play.screen import PlayScreen
from tui.play.sitting import Sitting
from tui.shell import Confirm

if TYPE_CHECKING:
    from tui.app import PotionApp


def choose_game(app: "PotionApp", start: Position | None = None, *, replace: bool = False) -> None:
    """Ask who plays and under what rules, and begin."""

    def begin(sitting: Sitting | None) -> None:
        if sitting:
            app.open(lambda: PlayScreen(sitting), replace=replace)

    app.push_screen(NewGameDialog(start), begin)


def play_from(app: "PotionApp", position: Position) -> None:
    """Begin a new game from a position, with new draws. Escape leads back to the present screen."""
    if position.is_over:
        app.notify("The game is over in this position. Step back a move first.", severity="warning")
    else:
        choose_game(app, position)


def start_lesson(app: "PotionApp") -> None:
    app.open(lambda: PlayScreen(begin_lesson(app.settings.name)))


def continue_game(app: "PotionApp", path: Path, game_id: str) -> None:
    """Go on with a saved game. Code that the file names runs only if the person agrees."""
    index = GameIndex(path)
    record = index.load(index.find(game_id))
    if record.ending != "unfinished":
        raise InputError("this game has been finished meanwhile")
    sitting = Sitting.resume(record, path)

    def begin(agreed: bool | None) -> None:
        if agreed:
            app.open(lambda: PlayScreen(sitting))

    if specs := sitting.own_bots:
        listed = "\n".join(f"  {' '.join(spec.split())}" for spec in dict.fromkeys(specs))
        text = (
            f"This saved game names a bot that is not built in:\n\n{listed}\n\nfrom the folder "
            f"{sitting.folder}\n\nIts code would run with all your rights. "
            "Go on only if you trust it."
        )
        app.push_screen(Confirm("Run this code?", text, "Run it", careful=True), begin)
    else:
        begin(True)

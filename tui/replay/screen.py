"""The replay screen: a saved game, to step through and annotate."""

from textual.binding import Binding

from tui.common import destinations
from tui.replay.editor import GameEditor


class ReplayScreen(GameEditor):
    HELP = """\
Everything that you write is saved in the game's file at once, and `u` undoes it.
For a variation, go to the position *before* the move, press `t` and play on the board, for either
side. `[` and `]` switch between a move and its alternatives. The game itself stays the main line.
"""
    BINDINGS = [Binding("v", "review", "Review", tooltip="Review the game")]

    def action_review(self) -> None:
        review = destinations.Review(self.notebook.index, self.notebook.row, self.place.played)
        self.app.open(review, replace=True)

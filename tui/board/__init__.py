"""The board widget, shared by the play, replay, review, puzzle and analysis screens."""

from tui.board.widget import Board

__all__ = ["Board"]

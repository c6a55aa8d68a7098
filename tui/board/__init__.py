"""The table as a person sees it, shared by play, replay and review."""

from tui.board.widget import Board

__all__ = ["Board"]

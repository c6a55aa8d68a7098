"""The table as a person sees it, shared by play, replay and review."""

from tui.board.widget import Board
from tui.board.words import describe_move, describe_result, describe_turn, split_turns

__all__ = ["Board", "describe_move", "describe_result", "describe_turn", "split_turns"]

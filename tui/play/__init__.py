"""Playing a game: its set-up, its screen, the lesson and saved games."""

from tui.play.screen import PlayScreen
from tui.play.starting import choose_game, continue_game, play_from, start_lesson

__all__ = ["PlayScreen", "choose_game", "continue_game", "play_from", "start_lesson"]

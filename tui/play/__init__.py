"""Playing a game: the new-game form, the play screen, the lesson, and saving."""

"""Playing a game: its set-up, its screen, the lesson and saved games."""

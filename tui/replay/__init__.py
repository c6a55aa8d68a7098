"""Looking through saved games: the list, the replay, and writing on it."""

"""The analyzer in the app: a game's review, its errors as puzzles, and a player's profile."""

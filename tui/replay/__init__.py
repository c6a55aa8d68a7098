"""Saved games: the list of games, the replay, and annotating."""

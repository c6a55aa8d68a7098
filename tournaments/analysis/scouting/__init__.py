"""Scouting an opponent with its model: its style, whom it resembles, and how to beat it."""

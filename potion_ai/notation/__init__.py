"""Positions as Python values, as one line of text, and as the engine's bytes."""

"""Moves, turns and scores in words."""

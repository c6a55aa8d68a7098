"""Compiles annotated Python functions with Numba and caches them. Nothing here knows the game."""

"""Helpers that know nothing of the game: files, the cache, seeds, text and progress."""

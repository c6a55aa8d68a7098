"""Counting what each seat does in a game, in compiled code."""

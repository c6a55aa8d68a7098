"""A game as text that people can read, edit and send."""

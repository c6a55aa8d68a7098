"""Other people's bots: Python classes, installed packages and programs in any language."""

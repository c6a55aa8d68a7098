"""Tournaments. The names in `__all__` are public; submodules are private."""

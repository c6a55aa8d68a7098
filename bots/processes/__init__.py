"""Child processes, their pool, and the one way to host somebody else's bot."""

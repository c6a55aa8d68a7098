"""Pages for a browser. They are handed positions, and never play a move themselves."""

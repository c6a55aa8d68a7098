"""Comments, marks and variations: their tree, editing them, and a game's text form."""

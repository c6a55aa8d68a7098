"""Comments, marks and variations: their tree, and editing them."""

"""A person's puzzles and rating."""

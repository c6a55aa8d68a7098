"""A person's puzzles, rating, matches and deleted games."""

"""The analysis board: any position, its best moves, and play with draws of one's choice."""

"""The analysis board: set up any position, see its best moves, and play with chosen draws."""

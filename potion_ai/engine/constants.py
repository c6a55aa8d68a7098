"""The numbers that kernels share with plain Python. Importing them does not import Numba."""

MAX_CARDS = 64
MAX_NEED = 15  # of one colour, on one card

# The numbers of moves; see turn.py.
BREW_MOVE = 1 << 14
END_MOVE = 1 << 15

"""Constants that both kernels and ordinary Python use. Importing them does not load Numba."""

MAX_CARDS = 64
MAX_NEED = 15  # the most marbles of one colour that a card can need

# Move codes; turn.py describes the encoding.
BREW_MOVE = 1 << 14
END_MOVE = 1 << 15

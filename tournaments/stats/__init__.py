"""Statistics on results: ratings, standings, intervals and the sequential test.

SciPy takes longer to import than a short tournament takes to play, so the standings need only
NumPy, and the sequential test imports SciPy when it is first used.
"""

"""Analysis of many games: reviews in bulk, profiles and highlights."""

# The modules with compiled code, for the one-time compile to include.
KERNEL_MODULES = ("tournaments.analysis.profiles.counting.replay",)

"""Kernels that judge a position between two turns: by a heuristic, or by the network."""

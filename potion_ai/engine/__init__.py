"""The one implementation of the rules, as Numba kernels.

Kernels check no bounds and trust their arguments. Outside programs use `Position` and `Game`, which
validate their input.
"""

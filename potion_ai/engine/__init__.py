"""The rules, once, as Numba kernels. Private: outside programs use `Position` and `Game`.

Kernels check no bounds and trust their arguments; `Position` validates at the boundary.
"""

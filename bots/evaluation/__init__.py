"""Static evaluation: kernels that estimate winning chances without a search."""

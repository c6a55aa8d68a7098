"""What turns annotated Python into kernels. Nothing here knows the game."""

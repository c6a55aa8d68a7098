"""The profile screen, and the luck-adjusted standings."""

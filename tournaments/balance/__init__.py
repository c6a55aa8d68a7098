"""Measuring by self-play whether a deck or a house rule is fair, and rebalancing it."""

"""Naming a bot: specs, the built-in kinds and the levels."""

"""The profile screen, and the standings without luck."""

"""Opening suites: reading them, and making even ones."""

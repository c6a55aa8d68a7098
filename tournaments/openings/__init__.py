"""Making suites of balanced openings."""

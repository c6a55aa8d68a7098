"""Making suites of even openings."""

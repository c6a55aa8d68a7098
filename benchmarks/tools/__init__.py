"""Programs that make shipped data. Each runs as `python -m benchmarks.tools.NAME`."""

"""Fixtures and helpers that more than one folder of tests, or a benchmark, uses."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"

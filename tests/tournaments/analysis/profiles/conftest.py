import runpy
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def play_table():
    """`play_table(path, names, deals)` writes games of the bots with planted habits."""
    return runpy.run_path(Path(__file__).parents[4] / "benchmarks" / "planted_bots.py")[
        "play_table"
    ]

import os

import pytest
from hypothesis import HealthCheck, settings

# Compiled code checks no bounds in use, so the tests turn the checks on, for subprocesses too.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty folder in place of the user's settings and saved games."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("POTION_HOME", str(folder))
    return folder

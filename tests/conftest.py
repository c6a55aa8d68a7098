"""Settings for the whole suite. The shared fixtures are in `tests/support/fixtures.py`."""

import gc
import os
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")
pytest_plugins = ["tests.support.fixtures"]

# Compiled code checks no bounds in use, so the tests turn the checks on, for subprocesses too.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
# Containers often set this, and then each of hundreds of subprocesses compiles the source again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# A shell's background job ignores Ctrl-C, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Textual makes so many objects that collecting them would take a fifth of the app's tests.
gc.set_threshold(100_000)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a process or a timer."""
    return (yield) + 1


def pytest_make_parametrize_id(val):
    """Windows limits the variable that holds a test's id."""
    return f"{len(val)} long" if isinstance(val, str | bytes) and len(val) > 1000 else None


def pytest_runtest_setup(item):
    if os.name != "posix" and item.get_closest_marker("posix"):
        pytest.skip("needs Linux or macOS")

import contextlib
import os
import subprocess
import sys
import time

import psutil
import pytest

from bots.kernels import prepare
from potion_ai import read_games
from tests.support import EXAMPLES, ROOT


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def games_of():
    """A folder's games, without their thinking times."""

    def read(folder):
        return [
            (game.id, game.players, str(game.start), list(map(str, game.moves)), game.ending)
            for game in read_games(folder)
        ]

    return read


@pytest.fixture(scope="session")
def wait_until():
    def wait(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (value := condition()):
            assert time.monotonic() < deadline, "the condition never held"
            time.sleep(0.01)
        return value

    return wait


@pytest.fixture(scope="session")
def is_alive():
    def check(process):
        with contextlib.suppress(psutil.Error):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    return check


@pytest.fixture
def potion(tmp_path, monkeypatch):
    """Start the command in `tmp_path`, which is not on its import path, as when installed."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    prepare()  # so that no wait for the command is a wait for the compiler
    started = []

    def start(*arguments, before=""):
        code = f"{before}\nfrom tui.cli import main; main()"
        process = psutil.Popen(
            [sys.executable, "-P", "-c", code, *map(str, arguments)],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
            process.communicate()

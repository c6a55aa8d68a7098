"""The one-time compile in child processes."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from potion_ai.support.files.folders import cache_folder

pytestmark = pytest.mark.slow

IS_PREPARED = "from bots import kernels; print(kernels.is_prepared())"
# Fails if this process compiles the seated bot itself.
EARLY = """from bots import kernels
from potion_ai.engine.compiler import translate
to_bitcode, translate.to_bitcode = translate.to_bitcode, None
reports = []
kernels.prepare(lambda *report: reports.append(report), ["random"], early=True)
print(bool(reports), kernels.is_prepared(["random"]))
translate.to_bitcode = to_bitcode
kernels.prepare(kinds=["random"])
"""


def python(script):
    return subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def output_of(process):
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return output.strip()


@pytest.fixture
def forget(tmp_path, monkeypatch):
    """`forget(*names)` switches to a copy of the cache that lacks these entries."""

    def copy_without(*names):
        in_use = shutil.ignore_patterns("*.lock", ".*")  # other tests may be compiling
        copy = shutil.copytree(cache_folder() / "kernels", tmp_path / "kernels", ignore=in_use)
        for file in filter(Path.is_file, copy.rglob("*")):
            if any(f"{name}.".encode() in file.read_bytes() for name in names):
                file.unlink()
        monkeypatch.setenv("POTION_CACHE", str(tmp_path))

    return copy_without


def test_the_seated_bots_come_first_and_the_others_follow(forget):
    forget("random_entry", "novice_entry")
    assert output_of(python(IS_PREPARED)) == "False"
    assert output_of(python(EARLY)) == "True True"
    assert output_of(python(IS_PREPARED)) == "True"


def test_a_function_that_another_process_has_claimed_is_left_to_it(forget):
    forget("random_entry", "start_game")
    script = """from bots.players.random_bot import random_entry
from bots.search.player import start_game
from potion_ai.engine.compiler import cache, units
first, second, seen = random_entry.unit(), start_game.unit(), []
second.compile = lambda: seen.append(first.is_cached())
units._PATIENCE_SECONDS = 0
with cache.claim(first.symbol, 0):
    units.compile_units([first, second], lambda done, total: None)
print(seen)"""
    # The claimed function is skipped at first, and is compiled when its owner does not deliver.
    assert output_of(python(script)) == "[False, True]"


def test_without_a_cache_folder_the_process_compiles_for_itself(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("POTION_CACHE", str(tmp_path / "file"))
    script = """from bots import kernels
from bots.search.player import ask
from potion_ai.engine.compiler import jit
kernels.is_prepared(())
jit.entries[:] = [ask]
kernels.prepare(kinds=(), early=True)
print(kernels.is_prepared(()))"""
    assert output_of(python(script)) == "True"


@pytest.mark.posix
def test_an_interrupted_compile_leaves_no_process(tmp_path, monkeypatch):
    monkeypatch.setenv("POTION_CACHE", str(tmp_path))
    command = python("import sys, tui.cli; sys.argv[1:] = ['bench']; tui.cli.main()")
    while sum(path.is_file() for path in tmp_path.rglob("*")) < 5:
        assert command.poll() is None
        time.sleep(0.05)
    compilers = psutil.Process(command.pid).children(recursive=True)
    command.send_signal(signal.SIGINT)
    assert "Traceback" not in command.communicate()[1]
    assert command.returncode == 130
    assert compilers and not any(process.is_running() for process in compilers)

import contextlib
import signal
import time
from pathlib import Path

import psutil
import pytest

from potion_ai import read_games
from tests.support import ROOT
from tests.support.chaos import run_with_kills
from tournaments import Plan, run_tournament

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
STUBBORN = """
    trap '' INT TERM HUP
    echo ready
    sleep 600 &
    while read word rest; do [ "$word" = go ] && touch thinking && sleep 600; done
"""


def guards(runner):
    with contextlib.suppress(psutil.Error):
        return [child for child in runner.children() if "potion-guard" in child.cmdline()]
    return []


@pytest.mark.parametrize(("number", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", -9)])
@pytest.mark.posix
def test_a_signal_leaves_no_process_behind_not_even_a_programs_children(
    tmp_path, write, potion, wait_until, is_alive, number, status
):
    write("stubborn.sh", STUBBORN)
    runner = potion("tournament", "exec:sh stubborn.sh", "random", "--jobs=1", "--move-timeout=600")
    wait_until((tmp_path / "thinking").exists)
    if number == "SIGKILL":  # even if the worker's guard was killed first
        [guard] = guards(runner)
        guard.kill()
        wait_until(lambda: set(guards(runner)) - {guard})
    family = runner.children(recursive=True)
    assert "sleep" in [process.name() for process in family if is_alive(process)]
    runner.send_signal(signal.Signals[number])
    output, errors = runner.communicate()
    wait_until(lambda: not any(map(is_alive, family)), 30)
    assert (runner.returncode, output) == (status, "")
    assert "Traceback" not in errors


@pytest.mark.parametrize("ending", ["Ctrl-C", "kill"])
def test_no_process_of_a_class_is_left_behind_and_the_run_resumes(
    tmp_path, write, potion, wait_until, is_alive, ending
):
    code = """
        import os, pathlib, subprocess, sys, time
        class Mine:
            def choose(self, position):
                if not os.path.exists("thinking"):
                    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
                    pathlib.Path("thinking").touch()
                    time.sleep(600)
                return position.legal_moves()[0]
    """
    ctrl_c = """
import os, signal, threading, time
def press():
    while not os.path.exists("pressed"):
        time.sleep(0.01)
    signal.raise_signal(signal.SIGINT)
threading.Thread(target=press, daemon=True).start()
"""
    write("mine.py", code)
    words = ["tournament", "mine.py:Mine", "random", "--deals=2", "--jobs=1", "--move-timeout=600"]
    runner = potion(*words, "--out=out", before=ctrl_c)
    wait_until((tmp_path / "thinking").exists)
    family = runner.children(recursive=True)
    assert len(family) >= 3
    runner.kill() if ending == "kill" else (tmp_path / "pressed").touch()
    assert "Traceback" not in runner.communicate()[1]
    wait_until(lambda: not any(map(is_alive, family)), 30)
    assert ending == "kill" or runner.returncode == 130
    potion(*words, "--out=out").communicate()
    assert [game.ending for game in read_games(tmp_path / "out")] == ["finished"] * 4


def test_a_suspended_machine_forfeits_nobody(tmp_path, potion, wait_until):
    flag = tmp_path / "on-move"
    bot = f"{HERE / 'unruly_bots.py'}:Waits:flag={flag}"
    runner = potion("tournament", bot, "random", "--deals=1", "--jobs=1", "--out=out", "--clock=3")
    wait_until(flag.exists)
    family = [runner, *runner.children(recursive=True)]
    for process in family:
        process.suspend()
    time.sleep(3.3)
    flag.unlink()
    for process in reversed(family):
        with contextlib.suppress(psutil.NoSuchProcess):
            process.resume()
    runner.communicate()
    assert [game.ending for game in read_games(tmp_path / "out")] == ["finished"] * 2


@pytest.mark.posix
def test_a_full_disk_stops_with_a_message_and_resumes(tmp_path, potion, games_of):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))"
    plan = Plan.of(["random", "random"], deals=350)
    run_tournament(plan, tmp_path / "clean", jobs=1, report=False)
    runner = potion(
        "tournament", "random", "random", "--deals=350", "--jobs=1", "--out=out", before=limit
    )
    _, errors = runner.communicate()
    assert runner.returncode == 1
    assert "the disk is full" in errors
    assert "Traceback" not in errors
    assert 0 < run_tournament(plan, tmp_path / "out", jobs=1, report=False).played < 700
    assert games_of(tmp_path / "out") == games_of(tmp_path / "clean")


@pytest.mark.posix
def test_seeded_chaos_ends_with_the_games_of_a_clean_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    result = run_with_kills(tmp_path, kills=5)
    assert result["same_as_a_clean_run"]
    assert result["games"] == result["games_in_the_file"] >= result["games_played_under_fire"] > 0
    assert result["kills"]["worker"] > 0
    assert result["forfeits"] == 0

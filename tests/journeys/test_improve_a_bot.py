"""Write a bot, check it, run it, interrupt and resume, read the report, profile the winner, improve
the bot, and prove the gain by SPRT."""

import json
import signal
import subprocess
import sys
import time

import pytest

from potion_ai import read_games

POTION = [sys.executable, "-P", "-c", "from tui.cli import main; main()"]

FIRST_DRAFT = """
import os, time

class Mine:
    def choose(self, position):
        while os.path.exists("hold") and os.path.getsize("night/games.potion") > 3000:
            time.sleep(0.01)  # keeps the night's run from ending before it is interrupted
        return position.legal_moves()[-1]
"""
IMPROVED = """
from bots import create_bot

class Mine:
    def __init__(self):
        self.helper = create_bot("greedy", seed=0)

    def choose(self, position):
        return self.helper.choose(position)
"""


@pytest.fixture
def potion(run_potion, fresh_cache):
    def run(*words, status=0):
        found, out, err = run_potion(*words)
        assert found == status, err
        return out + err * bool(status)

    return run


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a POSIX signal")
@pytest.mark.slow
def test_a_bot_is_written_run_studied_and_proven_better(tmp_path, monkeypatch, potion):
    monkeypatch.chdir(tmp_path)
    bot, hold, games = (tmp_path / name for name in ("mine.py", "hold", "night/games.potion"))
    bot.write_text(FIRST_DRAFT.replace("legal_moves", "moves"))
    assert "AttributeError" in potion("check-bot", "mine.py:Mine", status=2)
    bot.write_text(FIRST_DRAFT)
    assert "OK" in potion("check-bot", "mine.py:Mine")

    night = ["tournament", "mine=mine.py:Mine", "greedy", "random", "--deals", "20"]
    night += ["--out", "night", "--jobs", "1", "--move-timeout", "600"]
    hold.touch()
    with subprocess.Popen([*POTION, *night], stderr=subprocess.PIPE, text=True) as run:
        try:
            while not (games.exists() and games.stat().st_size > 3000):
                assert run.poll() is None, run.stderr.read()
                time.sleep(0.02)
        finally:
            run.send_signal(signal.SIGINT)
        assert "The same command resumes" in run.communicate()[1]
    hold.unlink()
    saved = {record.id: record.moves for record in read_games("night")}
    assert (run.returncode, 0 < len(saved) < 120) == (130, True)

    standings = json.loads(potion(*night, "--json"))
    whole = {record.id: record.moves for record in read_games("night")}
    assert (standings["games"], len(whole)) == (120, 120)
    assert all(whole[game] == moves for game, moves in saved.items())
    winner = standings["standings"][0]
    assert winner["name"] == "greedy"
    report = (tmp_path / "night" / "report.html").read_text("utf-8")
    assert all(text in report for text in ("120 games", f"{winner['score']:.1%}", "mine.py:Mine"))

    profile = json.loads(
        potion("profile", "night", "greedy", "--reviews", 0, "--jobs", 1, "--json")
    )
    assert profile["games"] == winner["games"] == 80

    bot.rename("old.py")
    bot.write_text(IMPROVED)
    assert "Versions" in potion(*night)
    proof = ["new=mine.py:Mine", "old=old.py:Mine", "--sprt", "0,50", "--out", "proof", "--jobs", 1]
    said = potion("tournament", *proof)
    assert "(normalized)" in said
    assert "H1 accepted: new gains" in said

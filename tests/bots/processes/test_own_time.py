"""A bot is charged only for its own time, and the memory limit holds all the same."""

import sys
import time

import psutil
import pytest

from bots.external import faults, hosting
from bots.external.faults import BotError
from bots.external.session import Session
from bots.play.lineup import play_moves
from bots.specs.parsing import parse_spec
from potion_ai import Game
from tournaments import Plan
from tournaments.running.clock import TimedBot

HOUR = 3600
PROGRAM = """
import os, pathlib, subprocess, sys, time
manner = sys.argv[1]
if manner == "launcher":
    sys.exit(subprocess.call([sys.executable, __file__, sys.argv[2]]))
held = [bytearray(b"x") * (100 << 20 if manner.startswith("forks") else 1)]
for line in sys.stdin:
    words = line.split()
    if words[0] == "potion":
        print("ready", flush=True)
    elif words[0] == "go":
        if manner == "waits":
            while not pathlib.Path("checking").exists():
                time.sleep(0.01)
        elif manner == "grows":
            held.append(b"x" * (100 << 20))
        elif manner.startswith("forks"):
            reading, writing = os.pipe()
            if not os.fork():
                if manner == "forks-and-writes":
                    held[0][::4096] = bytes(25600)
                os.write(writing, b"done")
                time.sleep(3600)
            os.read(reading, 4)
        time.sleep(0.3)  # so that its children are listed again
        print(words[1], flush=True)
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """`start(*arguments)`: the program above, in a game, with a limit of 64 MB."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(PROGRAM)
    hosts = []

    def start(*arguments):
        spec = parse_spec(f'exec:"{sys.executable}" bot.py {" ".join(arguments)}')
        hosts.append(hosting.create_host(spec.source, 64))
        hosts[-1].new_game(1)
        return hosts[-1]

    yield start
    for host in hosts:
        host.stop()


@pytest.fixture
def slowed(monkeypatch):
    """`slowed(function)`: the function, which now takes an hour by the clock that times moves."""
    real, hours = time.perf_counter, []
    monkeypatch.setattr(time, "perf_counter", lambda: real() + HOUR * len(hours))

    def slowed(function):
        def slow(*arguments, **options):
            hours.append(1)
            return function(*arguments, **options)

        return slow

    return slowed


def first_move_seconds(host, on_move=lambda: None):
    timed = TimedBot(host, Plan.of(["random", "greedy"], clock="1000"), on_move)
    return next(play_moves(Game(seed=1), [timed] * 2))


def test_checks_around_a_move_are_neither_on_the_clock_nor_in_the_record(
    start, slowed, monkeypatch
):
    host = start("launcher", "plain")
    monkeypatch.setattr(Session, "_check_no_stray_line", slowed(Session._check_no_stray_line))
    monkeypatch.setattr(faults, "legal_move", slowed(faults.legal_move))
    assert 0.25 < first_move_seconds(host, on_move=slowed(lambda: None)) < HOUR


def test_an_answer_that_comes_during_a_slow_check_is_not_charged_for_the_check(
    start, slowed, monkeypatch, tmp_path
):
    host = start("launcher", "waits")

    def check_until_it_answers(session, is_clock_stopped=False):
        if not is_clock_stopped:
            (tmp_path / "checking").touch()
            while not session._child.answers.has_ended and not session._replies._pending:
                session._read([session._child.answers])

    monkeypatch.setattr(Session, "inspect", lambda session: None)
    monkeypatch.setattr(Session, "_check_memory", slowed(check_until_it_answers))
    assert 0 < first_move_seconds(host) < HOUR


def test_a_child_within_the_limit_is_not_weighed_exactly_while_it_thinks(
    start, slowed, monkeypatch
):
    host = start("launcher", "plain")
    monkeypatch.setattr(Session, "_measure_exactly", slowed(Session._measure_exactly))
    assert 0.25 < first_move_seconds(host) < HOUR


@pytest.mark.parametrize("is_denied", [False, True], ids=["linux", "macos"])
def test_the_memory_of_a_launchers_child_counts(start, monkeypatch, is_denied):
    def deny(process):
        raise psutil.AccessDenied(process.pid)

    if is_denied:
        monkeypatch.setattr(psutil.Process, "memory_full_info", deny)
    with pytest.raises(BotError, match="more than 64 MB"):
        first_move_seconds(start("launcher", "grows"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells what a fork shares")
@pytest.mark.slow
def test_a_fork_counts_only_for_the_pages_that_it_writes_to(start):
    assert first_move_seconds(start("forks")) > 0.25
    with pytest.raises(BotError, match="more than 64 MB"):
        first_move_seconds(start("forks-and-writes"))

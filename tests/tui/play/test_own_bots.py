import sys
import textwrap

import psutil
import pytest

from tui.home.screen import HomeScreen
from tui.play.result_dialogs import FaultDialog, ResultDialog

pytestmark = pytest.mark.slow

PROGRAM = """
import sys
for line in sys.stdin:
    word, *rest = line.split()
    if word == "potion":
        print("ready", flush=True)
    elif word == "go":
        print(rest[0], flush=True)
"""


@pytest.fixture
def own_bot(tmp_path):
    def write(body):
        source = "import os, subprocess, sys, time\nclass Bot:\n    def choose(self, position):\n"
        (tmp_path / "bot.py").write_text(source + textwrap.indent(body, " " * 8))
        return f"mine={tmp_path / 'bot.py'}:Bot"

    return write


@pytest.fixture
def new_processes():
    """The living processes that were started since the test began."""
    before = set(psutil.Process().children(recursive=True))
    return lambda: set(psutil.Process().children(recursive=True)) - before


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_a_class_that_prints_and_a_program_play_without_a_trace_on_the_screen(
    start_app, table, own_bot, tmp_path, new_processes, capfd
):
    (tmp_path / "program.py").write_text(PROGRAM)
    chatty = own_bot(
        "print('CHATTER'); os.write(1, b'CHATTER\\n')\nreturn position.legal_moves()[0]"
    )
    program = f"theirs=exec:{sys.executable} {tmp_path / 'program.py'}"
    async with start_app(table(chatty, program, "person")) as user:
        assert (await user.is_asked()).mover == 2
        await user.sees("theirs took")
        running = new_processes()
        assert running and "CHATTER" not in user.text
        await user.press("escape")
        await user.until(lambda: all(map(has_ended, running)))
    assert "CHATTER" not in "".join(capfd.readouterr())


@pytest.mark.parametrize(
    ("body", "reason", "told"),
    [
        ("raise KeyError('[/x] oops')", "exception", "KeyError: '[/x] oops'"),
        ("return 42", "nonsense", "it returned 42"),
        ("while True: pass", "timeout", "no answer within 0.2 s"),
        ("while True: print('x' * 999)", "output flood", "xxxx"),
        ("os._exit(3)", "exit", "exited with status 3"),
    ],
)
async def test_a_bad_bot_gives_a_message_and_leaves_nothing_running(
    start_app, table, own_bot, saved, new_processes, body, reason, told
):
    seconds = 0.2 if reason == "timeout" else 60
    async with start_app(table(own_bot(body), "person", move_timeout=seconds)) as user:
        await user.reaches(FaultDialog)
        await user.sees(told)
        assert not new_processes()
        await user.click("#forfeit")
        await user.reaches(ResultDialog)
    assert [(game.forfeit.reason, game.winners) for game in saved()] == [(reason, [1])]


async def test_trying_again_loads_the_mended_code(start_app, table, own_bot):
    async with start_app(table(own_bot("return 'a1a1'"), "person")) as user:
        await user.reaches(FaultDialog)
        own_bot("return position.legal_moves()[0]")
        await user.press("enter")
        assert (await user.is_asked()).mover == 1


async def test_leaving_ends_a_hung_bot_and_what_it_started(
    start_app, table, own_bot, tmp_path, new_processes
):
    sign = tmp_path / "hanging"
    sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
    body = f"subprocess.Popen({sleeper}); open({str(sign)!r}, 'w'); time.sleep(600)"
    async with start_app(table(own_bot(body), "person")) as user:
        await user.until(sign.exists)
        running = new_processes()
        assert sleeper[1:] in [process.cmdline()[1:] for process in running]
        await user.press("escape")
        await user.reaches(HomeScreen)
        await user.until(lambda: all(map(has_ended, running)))

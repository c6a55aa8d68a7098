import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-c", "from tui.cli import main; main()"]


@pytest.fixture
def results(save_results, tmp_path):
    save_results([(0, ["سارا", "B"], [0]), (0, ["B", "سارا"], [0])])
    return tmp_path


@pytest.mark.parametrize("command", ["standings", "export", "--help"])
def test_an_ascii_locale_gives_no_traceback(results, command):
    env = os.environ | {"PYTHONIOENCODING": "ascii", "PYTHONUTF8": "0", "LC_ALL": "C"}
    ended = subprocess.run([*COMMAND, command, results], env=env, capture_output=True)
    assert (ended.returncode, b"Traceback" in ended.stderr) == (0, False)
    assert ended.stdout.isascii() == (command != "export")  # a game's text is always UTF-8


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")
@pytest.mark.parametrize(("redirection", "status"), [(">&-", 0), (">/dev/full", 1)])
@pytest.mark.parametrize("command", ["standings", "export"])
def test_a_closed_or_full_output_gives_no_traceback(results, command, redirection, status):
    shell = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, command, results]
    ended = subprocess.run(shell, capture_output=True, text=True)
    assert ended.returncode == status
    assert "Traceback" not in ended.stderr and "Exception" not in ended.stderr

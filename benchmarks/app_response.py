"""How long a person waits for the app, in a real pseudo-terminal."""

import os
import pty
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time

from bots.kernels import prepare

RUNS = 3
CASES = {
    "potion": ([], b"Learn", False),
    "potion, with the first compile running": ([], b"Compiling", True),
    "potion play": (["play", "greedy"], b"Take two", False),
    "potion play, in a long search": (["play", "mcts:ms=60000", "--seat", "2"], b"thinking", False),
}


def measure(arguments: list[str], sign: bytes, is_cold: bool) -> tuple[float, float]:
    """Seconds until `sign` is on the screen, and seconds from Ctrl+Q to the process's end."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    with tempfile.TemporaryDirectory() as home:
        folders = {"POTION_HOME": home} | ({"POTION_CACHE": home} if is_cold else {})
        command = [sys.executable, "-c", "from tui.cli import main; main()", *arguments]
        began, shown = time.perf_counter(), b""
        app = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | folders
        )

        def read() -> bytes:
            return os.read(ours, 1 << 16) if select.select([ours], [], [], 0.005)[0] else b""

        while sign not in shown:
            assert app.poll() is None, shown.decode(errors="replace")
            shown += read()
        appeared = time.perf_counter()
        while time.perf_counter() < appeared + 1:
            read()
        os.write(ours, b"\x11")
        asked = time.perf_counter()
        while app.poll() is None:
            read()
        ended = time.perf_counter()
    os.close(ours)
    os.close(theirs)
    return appeared - began, ended - asked


if __name__ == "__main__":
    prepare()
    for name, case in CASES.items():
        starts, quits = zip(*(measure(*case) for _ in range(RUNS)), strict=True)
        start, end = map(statistics.median, (starts, quits))
        print(f"{name:<40} on screen {start:.2f} s, quits in {end:.2f} s")

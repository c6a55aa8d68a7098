"""A run that goes on after the program that started it has ended."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from pathlib import Path

from bots.processes.child import python_command
from bots.processes.system import native
from potion_ai.errors import InputError
from tournaments.planning.plan import Plan
from tournaments.results.folder import Status, default_folder
from tournaments.running.runner import run_tournament

_STARTED = b"started"


def start_detached(
    plan: Plan, out: str | os.PathLike[str] | None = None, jobs: int | None = None
) -> Path:
    """Start a run in a session of its own, wait until play begins, and return its folder."""
    folder = (default_folder(plan) if out is None else Path(out)).absolute()
    process = subprocess.Popen(
        python_command(__name__),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        **native.DETACHED,
    )
    threading.Thread(target=process.wait, daemon=True).start()
    assert process.stdin and process.stdout
    with contextlib.suppress(OSError), process.stdin:
        process.stdin.write(pickle.dumps((plan, folder, jobs)))
    with process.stdout:
        answer = process.stdout.read(len(_STARTED))
        if answer != _STARTED:
            told = (answer + process.stdout.read()).decode(errors="replace")
            raise InputError(told or "the tournament could not be started")
    return folder


def main() -> None:
    plan, folder, jobs = pickle.load(sys.stdin.buffer)
    answer = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def say(words: bytes) -> None:
        with contextlib.suppress(OSError, ValueError), answer:
            answer.write(words)

    def on_progress(status: Status) -> None:
        say(_STARTED)

    try:
        run_tournament(plan, folder, jobs=jobs, progress=on_progress)
    except (InputError, OSError) as error:
        say(str(error).encode(errors="replace"))

"""A run that goes on after the program that started it has ended."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

from bots.processes.worker import python_command
from potion_ai.errors import InputError
from tournaments.planning.plan import Plan
from tournaments.results.folder import Status, default_folder, read_status
from tournaments.running.runner import run_tournament

_STARTED = b"started"


def start_detached(
    plan: Plan, out: str | os.PathLike[str] | None = None, jobs: int | None = None
) -> Path:
    """Start a run in a session of its own, wait until play begins, and return its folder."""
    folder = (default_folder(plan) if out is None else Path(out)).absolute()
    answer = subprocess.run(
        python_command(__name__),
        input=pickle.dumps((plan, folder, jobs)),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ).stdout
    if answer != _STARTED:
        raise InputError(answer.decode(errors="replace") or "the tournament could not be started")
    return folder


def stop_run(folder: str | os.PathLike[str]) -> None:
    """Ask the run in `folder`, if there is one, to stop as it would on Ctrl-C."""
    if (status := read_status(folder)).running:
        with contextlib.suppress(ProcessLookupError):
            os.kill(status.pid, signal.SIGTERM)


def main() -> None:
    if os.fork():
        os._exit(0)  # the starter reaps this process, and the system adopts the run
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

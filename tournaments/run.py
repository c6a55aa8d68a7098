"""Running a tournament and writing its report, in this process or in a detached one.

The report's modules are imported late, because they load NumPy, SciPy, Jinja and Numba.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from bots.processes.child import python_command
from bots.processes.system import native
from potion_ai.errors import InputError
from potion_ai.support.progress import waiting_for
from tournaments.planning.plan import Plan
from tournaments.results.folder import Status, default_folder
from tournaments.running.runner import Runner, explain_full_disk

if TYPE_CHECKING:
    from tournaments.stats.standings import Standings

_SHORT_RUN = 100  # games
_STARTED = b"started"


def run_tournament(
    plan: Plan,
    out: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Status], object] | None = None,
    prepare: Callable[[], object] | None = None,
    report: bool = True,
    force: bool = False,
    on_standings: Callable[["Standings"], object] | None = None,
) -> Status:
    """Play the games of `plan` that the folder `out` lacks, and write the HTML report.

    However the run ends, every finished game is in the folder, and no worker is left. `progress`
    is called several times a second. `prepare`, if given, compiles the seated bots. With `force`,
    the report may replace a user's own files. `on_standings` is given the final standings before
    the report is written.
    """
    folder = default_folder(plan) if out is None else Path(out)
    with contextlib.closing(Runner(plan, folder, jobs, scheduler, prepare)) as runner:
        if report:
            _prepare_report(plan, folder, force)  # while the workers start
        status = runner.play(progress)
    if report:
        from tournaments.stats.standings import read_standings

        standings = read_standings(folder)
        if on_standings:
            on_standings(standings)
        _write_report(folder, standings, force)
    return status


def _prepare_report(plan: Plan, folder: Path, force: bool) -> None:
    """Refuse to replace a user's files, and for a short run load the report's analyzer.

    A long run loads the analyzer at its end, so that it does not hold that memory meanwhile.
    """
    from tournaments.reports.tournament import REPORT, check_report_files

    if os.path.isdir(folder):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
        check_report_files(folder / REPORT, force)
    if plan.games and plan.games <= _SHORT_RUN:
        from tournaments.analysis.highlights import load_evaluator

        load_evaluator()


def _write_report(folder: Path, standings: "Standings", force: bool) -> None:
    from bots import kernels
    from tournaments.analysis.highlights import publish

    with waiting_for("Preparing the report") as progress:
        kernels.prepare(progress, ())  # with the kernels that the import above has registered
    with explain_full_disk(folder):
        publish(folder, standings, force=force)


def start_detached(
    plan: Plan, out: str | os.PathLike[str] | None = None, jobs: int | None = None
) -> Path:
    """Start a run that outlives this process, wait until play begins, and return its folder."""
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
            message = (answer + process.stdout.read()).decode(errors="replace")
            raise InputError(message or "the tournament could not be started")
    return folder


def main() -> None:
    """The detached process. It answers its parent once, with `_STARTED` or an error message."""
    plan, folder, jobs = pickle.load(sys.stdin.buffer)
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def answer_once(message: bytes) -> None:
        with contextlib.suppress(OSError, ValueError), pipe:
            pipe.write(message)

    try:
        run_tournament(plan, folder, jobs=jobs, progress=lambda status: answer_once(_STARTED))
    except (InputError, OSError) as error:
        answer_once(str(error).encode(errors="replace"))

"""`potion tournament`. Imports are inside functions to keep `potion --help` quick."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from potion_ai.errors import InputError
from potion_ai.support.display_text import counted
from tui.cli.options import AsJson, Force, Jobs, RuleFlags, rules_from
from tui.cli.output import compile_kernels, console, tell

if TYPE_CHECKING:
    from tournaments.planning.league import Entries
    from tournaments.results.folder import Status

_LINE_EVERY = 10.0  # seconds between lines of progress where there is no terminal


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


MoveTimeout = Annotated[
    float | None, _option("SECONDS", "The time for one move.  [default: 10 for your own bots]")
]


def tournament(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="(FILE.toml | BOT BOT... | FOLDER [BOT...])",
            help="Bot specs, a folder of bots, a tournament file, or a ready one: quick, "
            "overnight, four-players.",
        ),
    ],
    deals: Annotated[
        int | None,
        _option("N", "How many deals to play. Each is played from every seat.  [default: 100]"),
    ] = None,
    out: Annotated[
        Path | None, _option("DIR", "The results folder.  [default: one in your data folder]")
    ] = None,
    jobs: Jobs = None,
    seed: Annotated[
        int | None,
        _option("N", "The same seed gives the same games.  [default: 0; a league's: random]"),
    ] = None,
    rule: RuleFlags = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="Play only the games that include the first bot.")
    ] = False,
    sprt: Annotated[
        str | None,
        _option("ELO0,ELO1", "Play the first bot against the second until an SPRT decides."),
    ] = None,
    duration: Annotated[str | None, _option("TIME", "Stop after 8h, 90m, 45s…", "--for")] = None,
    until: Annotated[str | None, _option("HH:MM", "Stop at this time.")] = None,
    openings: Annotated[
        str | None, _option("SUITE", "Start the deals from a suite's positions.")
    ] = None,
    move_timeout: MoveTimeout = None,
    clock: Annotated[
        str | None, _option("SECONDS+INC", "Each bot's time for a game, such as 10+0.1.")
    ] = None,
    memory_limit: Annotated[
        int | None, _option("MB", "How much your bot's memory may grow in a game.  [default: 2048]")
    ] = None,
    thoughts: Annotated[
        bool,
        typer.Option("--thoughts", help="Record each built-in search's value and expected line."),
    ] = False,
    scheduler: Annotated[str | None, _option("ADDRESS", "Play on this Dask cluster.")] = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Play bots against each other, and print the standings.

    Ctrl-C loses no finished game, and the same command resumes.

    \b
    Examples:
      potion tournament quick
      potion tournament mcts:sims=100,400,1600 greedy --deals 200 --out sweep
      potion tournament my_bot.py:MyBot greedy mcts --until 07:00 --out night
      potion tournament league/week1 greedy --out results/week1
      potion tournament new.py:MyBot old.py:MyBot --sprt 0,10
    """
    from tournaments.planning.plan import Plan, describe_twins
    from tournaments.run import run_tournament
    from tui.cli.standings import print_standings

    if jobs and scheduler:
        raise InputError("--jobs is for this machine; a cluster plays on its workers' threads")
    flags = {
        "deals": deals,
        "seed": seed,
        "gauntlet": gauntlet or None,
        "thoughts": thoughts or None,
        "sprt": sprt,
        "duration": duration,
        "until": until,
        "openings": openings,
        "move_timeout": move_timeout,
        "clock": clock,
        "memory_limit": memory_limit,
    }
    given: dict[str, Any] = {key: value for key, value in flags.items() if value is not None}
    if _is_file(bots):
        from tournaments.planning.plan_file import read_plan_file

        file = read_plan_file(bots[0])
        plan = Plan.from_file(file, rules=rules_from(rule, file.house_rules), **given)
        out, jobs = out or file.out, jobs or file.jobs
    elif _is_league(bots[0]):
        from tournaments.running.league import league_plan

        folder, rules = Path(bots[0]), rules_from(rule)
        plan = league_plan(folder, _admit(folder, jobs), bots[1:], rules=rules, **given)
    else:
        plan = Plan.of(bots, rules=rules_from(rule), **given)
    for sentence in describe_twins(plan.bots):
        tell(f"warning: {sentence}")
    with _progress() as show:
        status = run_tournament(
            plan,
            out,
            jobs=jobs,
            scheduler=scheduler,
            progress=show,
            prepare=lambda: compile_kernels(plan.kinds, early=True),
            force=force,
            on_standings=lambda standings: print_standings(standings, as_json),
        )
    from tournaments.reports.tournament import REPORT  # only now, because it loads NumPy

    tell(f"Report: {status.folder / REPORT}")


def _is_file(words: list[str]) -> bool:
    from potion_ai.support.files.folders import find_file

    if len(words) == 1:
        return find_file(words[0], "tournaments").suffix.lower() == ".toml"
    if words[0].lower().endswith(".toml") and ":" not in words[0]:
        raise InputError("give either one tournament file or the bots, not both")
    return False


def _is_league(word: str) -> bool:
    """Whether the word names a folder and is not also a bot's spec."""
    from bots.specs.parsing import parse_sweep

    with contextlib.suppress(InputError):
        return not parse_sweep(word)
    return os.path.isdir(word)  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)


def _admit(folder: Path, jobs: int | None) -> "Entries":
    from bots.processes.cores import count_jobs
    from tournaments.running.league import admit

    bots, refused = entries = admit(folder, count_jobs(jobs), compile_kernels)
    for name, cause in refused.items():
        tell(f"{name} is left out: " + cause.replace("\n", "\n    "))
    tell(f"{counted(len(bots), 'bot')} of {folder} can play.")
    return entries


@contextlib.contextmanager
def _progress() -> Iterator[Callable[["Status"], None]]:
    """Yield a callback that prints a run's folder, then its progress, and then how it ended."""
    with contextlib.ExitStack() as live:
        update_line: Callable[[Status], None] | None = None

        def show(status: "Status") -> None:
            nonlocal update_line
            if update_line is None:
                saved = status.games - status.played
                resuming = f" (resuming after {saved:,} games)" if saved else ""
                tell(f"Results: {status.folder}{resuming}")
                for change in status.changes:
                    tell(change)
                update_line = live.enter_context(_status_line())
            if status.running:
                update_line(status)
            else:
                live.close()
                tell(_ending(status))

        yield show


@contextlib.contextmanager
def _status_line() -> Iterator[Callable[["Status"], None]]:
    """Yield a callback that updates a progress bar, or without a terminal prints some lines."""
    errors, last_printed = console(stderr=True), time.monotonic() - _LINE_EVERY + 1
    if errors.is_terminal:
        from rich.progress import BarColumn, Progress, TextColumn

        columns = BarColumn(20), TextColumn("{task.description}", markup=False)
        with Progress(*columns, console=errors, transient=True, refresh_per_second=4) as bar:
            task = bar.add_task("", total=None)
            yield lambda status: bar.update(
                task, description=_describe(status), completed=status.games, total=status.planned
            )
        return

    def print_now_and_then(status: "Status") -> None:
        nonlocal last_printed
        if time.monotonic() - last_printed >= _LINE_EVERY:
            last_printed = time.monotonic()
            tell(_describe(status))

    yield print_now_and_then


def _describe(status: "Status") -> str:
    from tournaments.results.folder import describe_progress

    parts = describe_progress(status)
    if status.running and status.message:
        parts.append(status.message)
    return ", ".join(parts)


def _ending(status: "Status") -> str:
    if status.state == "finished":
        return f"{_describe(status)}: {status.message}."
    return f"Stopped with {status.games:,} games saved. The same command resumes."

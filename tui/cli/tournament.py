"""`potion tournament`."""

import contextlib
import gc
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
    from bots.specs.parsing import BotSpec
    from tournaments.planning.plan import Plan
    from tournaments.results.folder import Status

_LINE_EVERY = 10.0  # seconds between lines of progress where there is no terminal
_SHORT_RUN = 100  # games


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
        int | None, _option("N", "Deals, each played from every seat.  [default: 100]")
    ] = None,
    out: Annotated[
        Path | None, _option("DIR", "The results folder.  [default: one in your data folder]")
    ] = None,
    jobs: Jobs = None,
    seed: Annotated[
        int | None,
        _option("N", "The same seed, the same games.  [default: 0; a league's: random]"),
    ] = None,
    rule: RuleFlags = None,
    gauntlet: Annotated[
        bool, typer.Option("--gauntlet", help="Play only the tables of the first bot.")
    ] = False,
    sprt: Annotated[
        str | None, _option("ELO0,ELO1", "Test the first bot against the second, until decided.")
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
        int | None, _option("MB", "How much your bot may grow in a game.  [default: 2048]")
    ] = None,
    thoughts: Annotated[
        bool, typer.Option("--thoughts", help="Record what built-in searches think of their moves.")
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
    from tournaments.planning.plan import Plan
    from tournaments.running.runner import run_tournament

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
    with _progress() as show:
        status = run_tournament(
            plan,
            out,
            jobs=jobs,
            scheduler=scheduler,
            progress=show,
            prepare=lambda: compile_kernels(plan.kinds),
            report=False,
            force=force,
            _meanwhile=lambda: _load_for_report(plan),
        )
    _conclude(status.folder, as_json, force)


def _is_file(words: list[str]) -> bool:
    from potion_ai.support.files.folders import find_file

    if len(words) == 1:
        return find_file(words[0], "tournaments").suffix.lower() == ".toml"
    if words[0].lower().endswith(".toml") and ":" not in words[0]:
        raise InputError("give either one tournament file or the bots, not both")
    return False


def _is_league(word: str) -> bool:
    """A folder, unless the word also names a bot."""
    from bots.specs.parsing import parse_sweep

    with contextlib.suppress(InputError):
        return not parse_sweep(word)
    return os.path.isdir(word)  # noqa: PTH112 (Path's raises for too long a name)


def _admit(folder: Path, jobs: int | None) -> list["BotSpec"]:
    from bots.processes.cores import count_jobs
    from tournaments.running.league import admit

    bots, refused = admit(folder, count_jobs(jobs), compile_kernels)
    for name, cause in refused.items():
        tell(f"{name} is left out: " + cause.replace("\n", "\n    "))
    tell(f"{counted(len(bots), 'bot')} of {folder} can play.")
    return bots


def _load_for_report(plan: "Plan") -> None:
    """While the workers start. A long run would only hold the engine's memory for nothing."""
    if plan.games and plan.games <= _SHORT_RUN:
        gc.disable()  # Numba makes many objects that stay, and collecting them delays the exit too
        try:
            from tournaments.analysis.highlights import load_evaluator

            load_evaluator()
        finally:
            gc.freeze()
            gc.enable()


def _conclude(folder: Path, as_json: bool, force: bool) -> None:
    from tournaments.stats.standings import read_standings
    from tui.cli.standings import print_standings, write_full_report

    standings = read_standings(folder)
    print_standings(standings, as_json)
    write_full_report(folder, standings, force=force)


@contextlib.contextmanager
def _progress() -> Iterator[Callable[["Status"], None]]:
    """Yield what shows a run's status: where it goes, how it stands, and how it ended."""
    with contextlib.ExitStack() as live:
        shown: list[Callable[[Status], None]] = []

        def show(status: "Status") -> None:
            if not shown:
                saved = status.games - status.played
                tell(
                    f"Results: {status.folder}" + f" (resuming after {saved:,} games)" * bool(saved)
                )
                for change in status.changes:
                    tell(change)
                shown.append(live.enter_context(_status_line()))
            if status.running:
                shown[0](status)
            else:
                live.close()
                tell(_ending(status))

        yield show


@contextlib.contextmanager
def _status_line() -> Iterator[Callable[["Status"], None]]:
    errors, told = console(stderr=True), time.monotonic() - _LINE_EVERY + 1
    if errors.is_terminal:
        from rich.progress import BarColumn, Progress, TextColumn

        columns = BarColumn(20), TextColumn("{task.description}", markup=False)
        with Progress(*columns, console=errors, transient=True, refresh_per_second=4) as bar:
            task = bar.add_task("", total=None)
            yield lambda status: bar.update(
                task, description=_describe(status), completed=status.games, total=status.planned
            )
        return

    def tell_now_and_then(status: "Status") -> None:
        nonlocal told
        if time.monotonic() - told >= _LINE_EVERY:
            told = time.monotonic()
            tell(_describe(status))

    yield tell_now_and_then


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

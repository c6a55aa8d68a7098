"""Admitting the bots of a folder to a tournament."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from bots.spec import parse_spec
from tournaments.planning.league import Entries, read_league
from tournaments.planning.plan import Plan
from tournaments.planning.schedule import MAX_BOTS
from tournaments.running.supervisor import LoadError, Supervisor


def admit(folder: Path, jobs: int, prepare: Callable[[], object] | None = None) -> Entries:
    """The folder's bots that load, and the causes of all that do not."""
    bots, refused = read_league(folder)
    tried = [bot.named(f"{number}") for number, bot in enumerate(bots[:MAX_BOTS])]
    spares = [parse_spec("random")] * max(0, 2 - len(tried))
    with contextlib.closing(Supervisor(Plan.of([*tried, *spares]), jobs, prepare)) as supervisor:
        try:
            supervisor.load_bots()
        except LoadError as error:
            refused |= {bots[int(number)].name: cause for number, cause in error.causes.items()}
            bots = [bot for number, bot in enumerate(bots) if str(number) not in error.causes]
    return Entries(bots, dict(sorted(refused.items())))

"""Admitting the bots of a folder to a tournament."""

import contextlib
import dataclasses
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from bots.specs.parsing import parse_spec
from potion_ai.support.seeds import fresh_seed
from tournaments.planning.league import Entries, read_league
from tournaments.planning.plan import League, Plan
from tournaments.planning.schedule import MAX_BOTS
from tournaments.running.local import LoadError, LocalExecutor


def league_plan(folder: Path, entries: Entries, others: Sequence[str], **settings: Any) -> Plan:
    """A tournament of a folder's bots and `others`. `settings` are those of `Plan.of`.

    Its default seed is random, so that no entrant can work out the draws beforehand.
    """
    seed: dict[str, Any] = {"seed": fresh_seed()}
    plan = Plan.of([*entries.bots, *others], **seed | settings)
    league = League(
        folder.resolve(),
        frozenset(bot.name for bot in entries.bots),
        tuple(entries.refused.items()),
    )
    return dataclasses.replace(plan, league=league, has_random_seed="seed" not in settings)


def admit(folder: Path, jobs: int, prepare: Callable[[], object] | None = None) -> Entries:
    """Try to load a folder's bots. Return those that load, and why each other one does not."""
    bots, refused = read_league(folder)
    numbered = [bot.named(f"{number}") for number, bot in enumerate(bots[:MAX_BOTS])]
    fillers = [parse_spec("random")] * max(0, 2 - len(numbered))  # a plan needs two bots
    with contextlib.closing(
        LocalExecutor(Plan.of([*numbered, *fillers]), jobs, prepare)
    ) as executor:
        try:
            executor.load_bots()
        except LoadError as error:
            refused |= {bots[int(number)].name: cause for number, cause in error.causes.items()}
            bots = [bot for number, bot in enumerate(bots) if str(number) not in error.causes]
    return Entries(bots, dict(sorted(refused.items())))

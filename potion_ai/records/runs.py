"""A run is a results folder: its record files, and a plan that says who played there and when."""

import contextlib
import json
from pathlib import Path
from typing import NamedTuple

from potion_ai.records.entrants import UNMARKED, Entrant, entrants_in_plan
from potion_ai.records.places import MAX_PLAN_BYTES, PLAN
from potion_ai.support.files.user_files import read_text
from potion_ai.support.seeds import derive_seed


def seed_mark(seed: int) -> int:
    """Tells one seed's deals from another's where they start from the same suite of openings."""
    return derive_seed(seed, "mark") % 2**32


class PlayedRun(NamedTuple):
    name: str
    folder: Path
    players: set[int]  # by their numbers in the index


class RunPlan:
    """What readers of games need from a folder's plan. It is empty if there is no sound plan."""

    def __init__(self, folder: Path) -> None:
        self.stamp = plan_stamp(folder)
        self.current: list[Entrant] = []
        self.seed_mark = 0
        self._by_mark: dict[tuple[str, int], Entrant] = {}
        with contextlib.suppress(ValueError, TypeError, LookupError, RecursionError):
            plan = json.loads(read_text(folder / PLAN, MAX_PLAN_BYTES))
            self.current, earlier = entrants_in_plan(plan)
            self.seed_mark = seed_mark(plan["seed"]) if plan.get("openings") else 0
            for entrant in (*earlier, *self.current):
                marks = [entrant.mark, UNMARKED] if entrant.has_unmarked_games else [entrant.mark]
                self._by_mark |= {(entrant.name, mark): entrant for mark in marks}

    @property
    def started(self) -> str:
        """When the run began. It is empty, and so sorts first, if the plan has no dates."""
        return min((entrant.first_played for entrant in self._by_mark.values()), default="")

    def entrant(self, name: str, mark: int) -> Entrant | None:
        return self._by_mark.get((name, mark))


def plan_stamp(folder: Path) -> tuple[int, ...] | None:
    """Changes whenever the folder's plan is written. None if there is no plan."""
    with contextlib.suppress(OSError, ValueError):
        status = (folder / PLAN).stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None

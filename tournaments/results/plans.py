"""`tournament.json`: what a results folder was made for, and how a run carries on in it."""

import dataclasses
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bots.external.identity import Identity, differing
from bots.specs.parsing import BotSpec
from bots.specs.sources import BuiltIn, PythonFile
from potion_ai.errors import InputError, quote
from potion_ai.records.entrants import Entrant, entrants_in_plan
from potion_ai.records.places import GAMES, MAX_PLAN_BYTES, PLAN, has_records, is_results_folder
from potion_ai.rules.house_rules import KEYS, Rules
from potion_ai.rules.stored_rules import (
    NEWEST_FORMAT,
    SEVERAL_VERSIONS_FORMAT,
    format_version,
    rule_text,
)
from potion_ai.support.digests import digests
from potion_ai.support.files.replacing import replace_text
from potion_ai.support.files.user_files import read_text
from tournaments.planning.plan import Plan, conditions, origin_of, summarize_rules
from tournaments.results.versions import LoadedBot, time_after

Stored = dict[str, Any]


def read_plan(folder: Path) -> dict[str, Any]:
    """The plan of a folder's latest run."""
    path = folder / PLAN
    text = read_text(path, MAX_PLAN_BYTES)
    try:
        plan: dict[str, Any] = json.loads(text)
        is_newer = plan["version"] > NEWEST_FORMAT
        is_sound = is_newer or (
            isinstance(plan["rules"], dict)
            and all(isinstance(warning, str) for warning in plan.get("warnings", ()))
            and all(isinstance(cause, str) for cause in plan.get("left_out", {}).values())
            and all(isinstance(plan[key], int) for key in ("seed", "games_per_deal"))
            and isinstance(plan["deals"], int | None)
            and bool(entrants_in_plan(plan))
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        is_newer = is_sound = False
    if is_newer:
        raise InputError(f"{path}: written by a newer version of Potion AI: please upgrade")
    if not is_sound:
        raise InputError(f"{path}: damaged, or not the plan of a tournament")
    return plan


def fit_to_folder(plan: Plan, folder: Path) -> Plan:
    """The plan with what it takes over from the folder's earlier run.

    That is a seed that was chosen at random, and the name of a bot whose files have moved.
    """
    if not is_results_folder(folder):
        return plan
    stored, bots = read_plan(folder), list(plan.bots)
    current = entrants_in_plan(stored)[0]
    known = {old.name for old in current}
    for old in (old for old in current if not old.is_named and old.name not in plan.names):
        new = [at for at, bot in enumerate(bots) if not bot.is_named and bot.name not in known]
        if len(moved := [at for at in new if _has_only_moved(bots[at], old)]) == 1:
            bots[moved[0]] = bots[moved[0]].named(old.name)
    seed = stored["seed"] if plan.has_random_seed else plan.seed
    return dataclasses.replace(plan, bots=tuple(bots), seed=seed)


def _has_only_moved(bot: BotSpec, old: Entrant) -> bool:
    """Whether a bot is `old` under another spelling of its paths, or has that spelling already."""
    source = bot.source
    if bot.text == old.spec or source.settings != old.settings:
        return bot.text == old.spec
    if isinstance(source, BuiltIn):
        return source.version == old.code
    folder = source.path.parent if isinstance(source, PythonFile) else Path()
    helpers = old.files if isinstance(source, PythonFile) else {}
    has_code = not differing(helpers, digests(folder, helpers))
    return has_code and LoadedBot(bot, Identity("", folder)).has_data_of(old)


class Run:
    """One start of a tournament: its plan, its loaded bots, and its folder's other entrants."""

    def __init__(self, folder: Path, plan: Plan, identities: Sequence[Identity]) -> None:
        self.folder, self.plan = folder, plan
        self.bots = list(map(LoadedBot, plan.bots, identities))
        self.changes: list[str] = []  # since the last start, in sentences
        # By name, in the order in which they first entered. A league keeps those that have left.
        self._current = {loaded.bot.name: loaded.entrant for loaded in self.bots}
        self._earlier: list[Entrant] = []
        self._warnings: list[str] = []

    @property
    def roster(self) -> list[str]:
        return list(self._current)

    @property
    def entrants(self) -> list[Entrant]:
        return [*self._earlier, *self._current.values()]

    def begin(self) -> None:
        """Store the plan, unless its games would not belong with those that the folder has."""
        current: list[Entrant] = []
        if is_results_folder(self.folder):
            stored = read_plan(self.folder)
            current, self._earlier = entrants_in_plan(stored)
            self._warnings = stored.get("warnings", [])
            for conflict in (*_conflicts(stored, conditions(self.plan)), *self._missing(current)):
                raise InputError(
                    f"{self.folder} holds a tournament {conflict}, or choose another --out"
                )
        elif has_records(self.folder):
            raise InputError(f"{self.folder} holds games but no {PLAN}: choose another --out")
        self._current = {entrant.name: entrant for entrant in current}
        now = time_after(self.entrants)
        for loaded in self.bots:
            self._carry_on(loaded, now)
        self.write()

    def write(self) -> None:
        replace_text(self.folder / PLAN, json.dumps(self.as_dict(), indent=2) + "\n", sync=True)

    def as_dict(self) -> Stored:
        plan, least_format = self.plan, SEVERAL_VERSIONS_FORMAT if self._earlier else 1
        if_any = {
            "warnings": self._warnings,
            "left_out": plan.league and dict(plan.league.left_out),
        }
        return {
            "version": max(format_version(plan.rules), least_format),
            "bots": [entrant.stored() for entrant in self._current.values()],
            "earlier": [entrant.stored() for entrant in self._earlier],
            **conditions(plan),
            "deals": plan.deals,
            "games_per_deal": plan.games_per_deal,
            "gauntlet": plan.names[0] if plan.gauntlet else None,
            "sprt": plan.sprt and dataclasses.asdict(plan.sprt),
            "candidate": plan.sprt and plan.names[0],
            "move_timeout": plan.move_timeout,
            "memory_limit": plan.memory_limit,
            "origin": origin_of(plan),
        } | {key: value for key, value in if_any.items() if value}

    def _missing(self, current: Sequence[Entrant]) -> Iterator[str]:
        for entrant in () if self.plan.league else current:
            if entrant.name not in self.plan.names:
                name = quote(entrant.name, 200)
                yield f"with the bot {name}, which is missing now. Enter it again to resume"

    def _carry_on(self, loaded: LoadedBot, now: str) -> None:
        name = loaded.bot.name
        versions = [entrant for entrant in self.entrants if entrant.name == name]
        change, entrant = (
            loaded.match_version(versions, self.folder / GAMES, self.plan.rules),
            loaded.entrant,
        )
        if not any(entrant is version for version in versions):
            entrant.first_played = now
        if change:
            entrant.last_played = now
            self._earlier = [old for old in (*self._earlier, versions[-1]) if old is not entrant]
            self.changes.append(
                f"The bot {quote(name, 200)} plays as another version: {change}. "
                "The games so far stay with the version that played them."
            )
        self._current[name] = entrant


def _conflicts(earlier: Stored, conditions: Stored) -> Iterator[str]:
    rules = conditions["rules"]
    # A rule that either side lacks is standard there.
    before = earlier | summarize_rules(Rules(players=rules["players"])) | earlier["rules"]
    now = conditions | dict.fromkeys(earlier["rules"].keys() & KEYS) | rules
    for key, value in now.items():
        if key != "rules" and before.get(key) != value:
            was, asked = (_shown(item) for item in (before.get(key), value))
            other = "" if key in conditions else "other rules: "
            yield f"with {other}{key} {was}, not {asked}. Use the same to resume"


def _shown(value: object) -> str:
    return quote("none" if value is None else rule_text(value) if type(value) is list else value)

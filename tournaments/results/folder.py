"""The results folder: what it was made for, who may write to it, and how its run stands.

All that is read here is plain data. Nothing that a folder names is ever run.
"""

import contextlib
import dataclasses
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from potion_ai.errors import InputError, quote
from potion_ai.files.folders import data_folder
from potion_ai.files.replacing import replace_text
from potion_ai.files.user_files import read_text
from potion_ai.records.places import PLAN, has_records, is_results_folder
from potion_ai.rules import KEYS, Rules
from potion_ai.seeding import derive_seed
from potion_ai.stored_rules import NEWEST_FORMAT, format_version, rule_text
from tournaments.planning.conditions import conditions, plain_rules
from tournaments.planning.plan import Plan
from tournaments.planning.times import format_duration

GAMES, LOG = "games.potion", "log.txt"
_STATUS, _LOCK = ".status.json", ".runner.lock"


@dataclass(frozen=True)
class Status:
    """How a run stands."""

    folder: Path
    state: str  # running, finished, interrupted or failed
    games: int
    planned: int | None  # None while only time or an SPRT will end the run
    played: int = 0  # of `games`, those of the latest start
    rate: float = 0.0  # games a second
    seconds_left: float | None = None
    message: str = ""  # why it ended, or while it runs how its SPRT stands
    pid: int = 0
    plan: dict[str, Any] = field(default_factory=dict, repr=False)  # as in tournament.json

    @property
    def running(self) -> bool:
        return self.state == "running"


def describe_progress(status: Status) -> list[str]:
    """The games so far, then the rate and the time left if they are known."""
    planned = f" of {status.planned:,}" if status.planned else ""
    parts = [f"{status.games:,}{planned} games"]
    if status.rate:
        decimals = 0 if status.rate >= 100 else 1 if status.rate >= 1 else 2
        parts.append(f"{status.rate:,.{decimals}f} games/s")
    if status.seconds_left is not None:
        parts.append(f"{format_duration(status.seconds_left)} left")
    return parts


def tournaments_folder() -> Path:
    """Where runs go that are given no folder."""
    return data_folder() / "tournaments"


def default_folder(plan: Plan) -> Path:
    """The same folder for the same bots and conditions, so that the same command resumes."""
    bots = sorted(f"{bot.name} {bot.source.settings}" for bot in plan.bots)
    key = derive_seed(*map(str, conditions(plan).values()), *bots)
    words = (re.findall(r"[^\W_]+", name.rpartition("/")[2]) for name in sorted(plan.names))
    title = "-".join(dict.fromkeys(word[0].lower() for word in words if word))[:40].strip("-")
    return tournaments_folder() / f"{title or 'run'}-{key % 16**8:08x}"


def read_plan(folder: Path) -> dict[str, Any]:
    """The plan of a folder's latest run."""
    path = folder / PLAN
    text = read_text(path, 4 << 20)
    try:
        plan: dict[str, Any] = json.loads(text)
        is_newer = plan["version"] > NEWEST_FORMAT
        is_sound = is_newer or (
            isinstance(plan["rules"], dict)
            and all(isinstance(plan[key], int) for key in ("seed", "games_per_deal"))
            and isinstance(plan["deals"], int | None)
            and all(isinstance(bot[key], str) for bot in plan["bots"] for key in _BOT_KEYS)
        )
    except (ValueError, TypeError, KeyError, RecursionError):
        is_newer = is_sound = False
    if is_newer:
        raise InputError(f"{path}: written by a newer version of Potion AI: please upgrade")
    if not is_sound:
        raise InputError(f"{path}: damaged, or not the plan of a tournament")
    return plan


def read_status(folder: str | os.PathLike[str]) -> Status:
    """How the run in `folder` stands, whether or not it is still going."""
    folder = Path(folder)
    plan = read_plan(folder)
    with contextlib.suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        noted = json.loads(read_text(folder / _STATUS))
        born = noted.pop("born")
        status = Status(folder, **noted, plan=plan)
        if _is_sound(status) and (not status.running or _birth(status.pid) == born):
            return status
    from potion_ai.records import GameIndex

    games, planned = (
        len(GameIndex(folder)),
        plan["deals"] and plan["deals"] * plan["games_per_deal"],
    )
    state = "finished" if planned and games >= planned else "interrupted"
    return Status(folder, state, games, planned, plan=plan)


def write_status(status: Status) -> None:
    """Leave a note for `read_status`. A full disk is no reason to fail here."""
    noted = {key: value for key, value in vars(status).items() if key not in ("folder", "plan")}
    with contextlib.suppress(OSError):
        replace_text(status.folder / _STATUS, json.dumps(noted | {"born": _birth(status.pid)}))


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and be its only runner. The system frees the lock of a killed one."""
    import filelock

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{folder}: this is a file, and results need a folder") from None
    except ValueError as error:
        raise InputError(f"{quote(folder)} cannot be a folder: {error}") from None
    try:
        lock = filelock.FileLock(folder / _LOCK).acquire(timeout=0.5)
    except filelock.Timeout:
        raise InputError(f"{folder}: another tournament is running in this folder") from None
    with lock:
        yield


def settle_plan(folder: Path, plan: Plan, versions: Sequence[str]) -> dict[str, Any]:
    """Store the plan, unless its games would not belong with those that the folder has."""
    bots = {
        bot.name: dict(zip(_BOT_KEYS, (bot.name, bot.text, bot.source.settings, ver), strict=True))
        for bot, ver in zip(plan.bots, versions, strict=True)
    }
    roster = []
    if is_results_folder(folder):
        earlier = read_plan(folder)
        if conflict := next(_conflicts(earlier, conditions(plan), bots), None):
            raise InputError(f"{folder} holds a tournament {conflict}, or choose another --out")
        roster = [bot["name"] for bot in earlier["bots"]]
    elif has_records(folder):
        raise InputError(f"{folder} holds games but no {PLAN}: choose another --out")
    stored = {
        "version": format_version(plan.rules),
        "bots": [bots[name] for name in dict.fromkeys([*roster, *bots])],
        **conditions(plan),
        "deals": plan.deals,
        "games_per_deal": plan.games_per_deal,
        "gauntlet": plan.names[0] if plan.gauntlet else None,
        "sprt": plan.sprt and dataclasses.asdict(plan.sprt),
        "candidate": plan.sprt and plan.names[0],
        "move_timeout": plan.move_timeout,
        "memory_limit": plan.memory_limit,
    }
    replace_text(folder / PLAN, json.dumps(stored, indent=2) + "\n", sync=True)
    return stored


_BOT_KEYS = ("name", "spec", "settings", "version")


def _conflicts(
    earlier: dict[str, Any], conditions: dict[str, Any], bots: dict[str, dict[str, str]]
) -> Iterator[str]:
    rules = conditions["rules"]
    # A rule that either side lacks is standard there.
    before = earlier | plain_rules(Rules(players=rules["players"])) | earlier["rules"]
    now = conditions | dict.fromkeys(earlier["rules"].keys() & KEYS) | rules
    for key, value in now.items():
        if key != "rules" and before.get(key) != value:
            was, asked = (_shown(item) for item in (before.get(key), value))
            other = "" if key in conditions else "other rules: "
            yield f"with {other}{key} {was}, not {asked}. Use the same to resume"
    for old in earlier["bots"]:
        name, new = quote(old["name"], 200), bots.get(old["name"])
        if new is None:
            yield f"with the bot {name}, which is missing now. Enter it again to resume"
        elif old["spec"] != new["spec"] and old["settings"] != new["settings"]:
            was, asked = quote(old["spec"], 200), quote(new["spec"], 200)
            yield f"in which the bot {name} is {was}, not {asked}. Use the same to resume"
        elif (old["settings"], old["version"]) != (new["settings"], new["version"]):
            yield (
                f"with another version of the bot {name}: it has changed since "
                f"({old['version']} then, {new['version']} now). Put it back to resume"
            )


def _shown(value: object) -> str:
    return quote("none" if value is None else rule_text(value) if type(value) is list else value)


def _is_sound(status: Status) -> bool:
    numbers = (status.games, status.planned or 0, status.rate, status.seconds_left or 0, status.pid)
    return all(0 <= number < 1e18 for number in numbers) and isinstance(status.message, str)


def _birth(pid: int) -> int | None:
    """When a living process started, which tells it from a later one with its number."""
    import psutil

    with contextlib.suppress(psutil.Error, OverflowError):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            return round(process.create_time() - psutil.boot_time() * psutil.LINUX)
    return None

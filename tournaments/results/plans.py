"""`tournament.json`: what a results folder was made for, and whether a run may add to it."""

import dataclasses
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bots.plugins.identity import Identity, differing, digest, digests
from bots.plugins.sources import Program, PythonFile
from bots.spec import BotSpec
from potion_ai.errors import InputError, quote
from potion_ai.files.replacing import replace_text
from potion_ai.files.user_files import read_text
from potion_ai.records.places import PLAN, has_records, is_results_folder
from potion_ai.rules import KEYS, Rules
from potion_ai.stored_rules import NEWEST_FORMAT, format_version, rule_text
from tournaments.planning.conditions import conditions, plain_rules
from tournaments.planning.plan import Plan

Stored = dict[str, Any]
_BOT_KEYS = ("name", "spec", "settings", "version")
_FILE_KEYS = ("files", "data")  # digests of a bot's code, and of the files in its command


def read_plan(folder: Path) -> dict[str, Any]:
    """The plan of a folder's latest run."""
    path = folder / PLAN
    text = read_text(path, 4 << 20)
    try:
        plan: dict[str, Any] = json.loads(text)
        is_newer = plan["version"] > NEWEST_FORMAT
        is_sound = is_newer or (
            isinstance(plan["rules"], dict)
            and all(isinstance(warning, str) for warning in plan.get("warnings", ()))
            and all(isinstance(plan[key], int) for key in ("seed", "games_per_deal"))
            and isinstance(plan["deals"], int | None)
            and all(
                isinstance(bot.get(key, {}), dict) for bot in plan["bots"] for key in _FILE_KEYS
            )
            and all(isinstance(bot[key], str) for bot in plan["bots"] for key in _BOT_KEYS)
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        is_newer = is_sound = False
    if is_newer:
        raise InputError(f"{path}: written by a newer version of Potion AI: please upgrade")
    if not is_sound:
        raise InputError(f"{path}: damaged, or not the plan of a tournament")
    return plan


def write_plan(folder: Path, stored: Stored) -> None:
    replace_text(folder / PLAN, json.dumps(stored, indent=2) + "\n", sync=True)


def stored_plan(plan: Plan, identities: Sequence[Identity]) -> Stored:
    return {
        "version": format_version(plan.rules),
        "bots": list(map(_entry, plan.bots, identities)),
        **conditions(plan),
        "deals": plan.deals,
        "games_per_deal": plan.games_per_deal,
        "gauntlet": plan.names[0] if plan.gauntlet else None,
        "sprt": plan.sprt and dataclasses.asdict(plan.sprt),
        "candidate": plan.sprt and plan.names[0],
        "move_timeout": plan.move_timeout,
        "memory_limit": plan.memory_limit,
    }


def settle_plan(
    folder: Path,
    plan: Plan,
    identities: Sequence[Identity],
    written: Sequence[tuple[str, str]] = (),
) -> Stored:
    """Store the plan, unless its games would not belong with those that the folder has.

    `written` has the names of each bot and of each data file that it is known to write.
    """
    stored = stored_plan(plan, identities)
    mark_written(stored, written)
    if is_results_folder(folder):
        earlier, bots = read_plan(folder), {bot["name"]: bot for bot in stored["bots"]}
        formers = dict(zip(plan.names, (each.former for each in identities), strict=True))
        conflicts = [*_conflicts(earlier, conditions(plan))] or [
            conflict
            for old in earlier["bots"]
            if (conflict := _carry_over(old, bots.get(old["name"]), formers.get(old["name"], "")))
        ]
        if conflicts:
            raise InputError(f"{folder} holds a tournament {conflicts[0]}, or choose another --out")
        stored |= {key: earlier[key] for key in earlier.keys() & {"warnings"}}
        roster = dict.fromkeys([*(bot["name"] for bot in earlier["bots"]), *bots])
        stored["bots"] = [bots[name] for name in roster]
    elif has_records(folder):
        raise InputError(f"{folder} holds games but no {PLAN}: choose another --out")
    write_plan(folder, stored)
    return stored


def mark_written(stored: Stored, written: Sequence[tuple[str, str]]) -> None:
    """A file that a program writes has no digest, and may change."""
    for bot in stored["bots"]:
        for name, file in written:
            if name == bot["name"]:
                bot.setdefault("data", {})[file] = None


def _entry(bot: BotSpec, identity: Identity) -> Stored:
    values = bot.name, bot.text, bot.source.settings, identity.version
    entry: Stored = dict(zip(_BOT_KEYS, values, strict=True))
    if bot.is_foreign:
        entry["files"] = identity.files
    if isinstance(bot.source, PythonFile):
        entry["files"] = {bot.source.path.name: digest(bot.source.code)} | identity.files
    if isinstance(bot.source, Program):
        entry["data"] = digests(bot.source.folder, bot.source.data_files)
    return entry


def _conflicts(earlier: Stored, conditions: Stored) -> Iterator[str]:
    rules = conditions["rules"]
    # A rule that either side lacks is standard there.
    before = earlier | plain_rules(Rules(players=rules["players"])) | earlier["rules"]
    now = conditions | dict.fromkeys(earlier["rules"].keys() & KEYS) | rules
    for key, value in now.items():
        if key != "rules" and before.get(key) != value:
            was, asked = (_shown(item) for item in (before.get(key), value))
            other = "" if key in conditions else "other rules: "
            yield f"with {other}{key} {was}, not {asked}. Use the same to resume"


def _carry_over(old: Stored, new: Stored | None, former_version: str) -> str:
    """Make `new` go on from `old`, or say why it cannot."""
    name = quote(old["name"], 200)
    if new is None:
        return f"with the bot {name}, which is missing now. Enter it again to resume"
    if old["spec"] != new["spec"] and old["settings"] != new["settings"]:
        was, asked = quote(old["spec"], 200), quote(new["spec"], 200)
        return f"in which the bot {name} is {was}, not {asked}. Use the same to resume"
    before, data = old.get("data", {}), new.get("data", {})
    data.update({file: None for file in before if before[file] is None})
    changed = [
        file for file in before if before[file] and data.get(file, "") not in (None, before[file])
    ]
    now = new["settings"], new["version"]
    if "files" in old and list(now) != old.get("now", [old["settings"], old["version"]]):
        changed += differing(old["files"], new.get("files", {}))
    # Release 3d94091 hashed other files for some bots. Its labels stay: ids follow from them.
    is_former = "files" not in old and old["version"] == former_version != new["version"]
    if not changed and (is_former or list(now) == old.get("now")):
        new.update(settings=old["settings"], version=old["version"], now=list(now))
    elif changed or now != (old["settings"], old["version"]):
        versions = f"{old['version']} then, {new['version']} now"
        how = (
            f"{', '.join(changed)} has changed" if changed else f"it has changed since ({versions})"
        )
        return f"with another version of the bot {name}: {how}. Put it back to resume"
    return ""


def _shown(value: object) -> str:
    return quote("none" if value is None else rule_text(value) if type(value) is list else value)

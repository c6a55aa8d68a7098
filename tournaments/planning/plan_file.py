"""The tournament file: its keys, and the settings that they give."""

import datetime
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from bots.processes.cores import MAX_JOBS
from bots.specs.parsing import parse_sweep
from potion_ai.errors import InputError, errors_at, quote
from potion_ai.rules.house_rules import KEYS, Rules, read_settings, typed_settings
from potion_ai.support.files.folders import find_file
from potion_ai.support.files.user_files import read_toml, validate
from tournaments.planning.schedule import MAX_BOTS


def _as_text(value: object) -> object:
    """Convert a TOML value, as in `until = 07:00:00` or `clock = 10`, to the flag's text form."""
    if isinstance(value, dict):
        return ",".join(f"{key}={item}" for key, item in value.items()) or "elo0=0"
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value) if type(value) in (int, float, datetime.time) else value


_Text = Annotated[str | None, BeforeValidator(_as_text)]


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    bots: list[str] = Field(max_length=MAX_BOTS)
    deals: int | None = None
    seed: int | None = None
    rules: Any = None
    gauntlet: bool | None = None
    thoughts: bool | None = None
    openings: str | None = None
    move_timeout: float | None = None
    clock: _Text = None
    memory_limit: int | None = None
    sprt: _Text = None
    duration: _Text = Field(None, alias="for")
    until: _Text = None
    out: str | None = None
    jobs: int | None = Field(None, ge=1, le=MAX_JOBS)


@dataclass(frozen=True)
class PlanFile:
    """The contents of a tournament file. `settings` are arguments of `Plan.of`."""

    path: Path
    settings: dict[str, Any]
    house_rules: dict[str, Any]  # only those in the file, so that flags can add more
    out: Path | None
    jobs: int | None


def read_plan_file(name: str | os.PathLike[str]) -> PlanFile:
    """Read a tournament file, or a built-in one by name. Its paths are relative to its folder."""
    path = find_file(name, "tournaments")
    tables = read_toml(path)
    with errors_at(path):
        _check_key_placement(tables)
    file = validate(_File, tables, path)
    settings = file.model_dump(exclude_none=True, exclude={"out", "jobs"})
    with errors_at(path):
        settings["bots"] = [bot for spec in file.bots for bot in parse_sweep(spec, path.parent)]
        house_rules = _house_rules(file.rules, path.parent)
        settings["rules"] = Rules(**house_rules)
    if file.openings is not None:
        settings["openings"] = find_file(file.openings, "openings", path.parent)
    out = path.parent / os.path.expanduser(file.out) if file.out else None  # noqa: PTH111
    return PlanFile(path, settings, house_rules, out, file.jobs)


def _check_key_placement(tables: dict[str, Any]) -> None:
    """Raise an error for a valid key in the wrong table, such as one added after `[rules]`."""
    for key in sorted(tables.keys() & KEYS):
        raise InputError(f"the house rule {quote(key)} belongs under [rules]")
    if isinstance(tables.get("rules"), dict):
        for key in sorted(tables["rules"].keys() & {"for", *_File.model_fields}):
            raise InputError(f"the key {quote(key)} belongs above [rules]")


def _house_rules(given: object, beside: Path) -> dict[str, Any]:
    if isinstance(given, str):
        return read_settings(find_file(given, "rules", beside))
    if given is None or isinstance(given, dict):
        return typed_settings(given or {}, beside)
    raise InputError("rules should be a [rules] table, or the name of a file of house rules")

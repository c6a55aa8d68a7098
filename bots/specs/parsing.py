"""Parsing a bot spec, the text that names a bot and its options."""

import itertools
import math
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from bots.specs.kinds import KINDS, LEVELS
from bots.specs.sources import BuiltIn, Source, built_in_or_installed, program_in, python_file
from potion_ai.errors import InputError, quote

MAX_SPEC = 1000
MAX_NAME = 60
MAX_SWEEP = 64

_PROGRAM = re.compile(r"exec\s*:(.*)", re.IGNORECASE)
_FILE = re.compile(r"(.+?\.py)\s*(?::([^:]*)(?::(.*))?)?", re.IGNORECASE)

Options = dict[str, list[str]]


@dataclass(frozen=True)
class BotSpec:
    """A parsed and checked spec. No code of an external bot has run yet."""

    name: str
    text: str  # the spec without its name
    source: Source
    is_named: bool = False  # whether the user chose the name

    @property
    def is_external(self) -> bool:
        """True unless the bot is built in."""
        return not isinstance(self.source, BuiltIn)

    def named(self, name: str) -> "BotSpec":
        return replace(self, name=name)


def parse_spec(spec: str, beside: Path = Path()) -> BotSpec:
    """Parse the spec of one bot. File names are relative to `beside`."""
    first, *others = parse_sweep(spec, beside)
    if others:
        raise InputError(f"{quote(spec)} is a sweep of {len(others) + 1} bots; name just one here")
    return first


def built_in(spec: str) -> BuiltIn:
    bot = parse_spec(spec).source
    if not isinstance(bot, BuiltIn):
        raise InputError(f"this takes a built-in bot, such as mcts:sims=200, not {quote(spec)}")
    return bot


def parse_sweep(spec: str, beside: Path = Path()) -> list[BotSpec]:
    """Read a spec whose options may list several values: one bot for each combination."""
    name, text = _split_name(spec, beside)
    for level in LEVELS:
        if text.lower() == level.name.lower() and text.lower() not in KINDS:
            return [replace(parse_spec(level.spec), name=name or level.name, is_named=bool(name))]
    if found := _PROGRAM.fullmatch(text):
        return [BotSpec(name or text, text, program_in(found[1], beside), bool(name))]
    if file := _FILE.fullmatch(text):
        head, listed = f"{file[1]}:{(file[2] or '').strip()}", file[3] or ""
    else:
        head, _, listed = text.partition(":")
    options = _read_options(listed, text)
    swept = [key for key, values in options.items() if len(values) > 1]
    bots = []
    for values in itertools.product(*options.values()):
        chosen = dict(zip(options, values, strict=True))
        if file:
            source = python_file(file[1], (file[2] or "").strip(), chosen, beside)
        else:
            source = built_in_or_installed(head.strip(), chosen, beside)
        own_text = f"{head}:{_join(chosen)}" if swept else text
        suffix = f":{_join({key: chosen[key] for key in swept})}" if swept else ""
        bots.append(BotSpec(name + suffix if name else own_text, own_text, source, bool(name)))
    return bots


def _split_name(spec: object, beside: Path) -> tuple[str, str]:
    if not isinstance(spec, str) or not spec.strip():
        raise InputError(f"a bot is named by a spec such as mcts:sims=1000, not {quote(spec)}")
    if len(spec) > MAX_SPEC:
        raise InputError(f"the spec {quote(spec)} is longer than {MAX_SPEC:,} characters")
    spec = spec.strip()
    if re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", spec):
        raise InputError(f"the spec {quote(spec)} holds a control character or is not UTF-8")
    name, has_name, text = (part.strip() for part in spec.partition("="))
    file = _FILE.fullmatch(spec)
    if not has_name or ":" in name or (file and os.path.isfile(beside / file[1])):  # noqa: PTH113
        return "", spec
    if not name or not text:
        raise InputError(f"{quote(spec)} should be NAME=SPEC, such as fast=mcts:sims=100")
    if len(name) > MAX_NAME:
        raise InputError(f"the name {quote(name)} is longer than {MAX_NAME} characters")
    return name, text


def _read_options(listed: str, text: str) -> Options:
    options: Options = {}
    key = ""
    for item in filter(None, map(str.strip, re.split("[,،]", listed))):
        before, is_pair, value = (part.strip() for part in item.rpartition("="))
        if is_pair:
            key = before
            if key in options:
                raise InputError(f"{quote(text)}: the option {quote(key)} is given twice")
        if not key.isidentifier() or not value:
            raise InputError(f"{quote(text)}: options look like KEY=VALUE,…, not {quote(item)}")
        if key in options and re.fullmatch(r"0\d\d", value):
            raise InputError(f"{quote(text)}: a comma separates values; write numbers without one")
        options.setdefault(key, []).append(value)
    if math.prod(map(len, options.values())) > MAX_SWEEP:
        raise InputError(f"{quote(text)}: a sweep makes at most {MAX_SWEEP} bots")
    return options


def _join(options: dict[str, str]) -> str:
    return ",".join(f"{key}={value}" for key, value in options.items())

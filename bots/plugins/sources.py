"""Where a bot comes from: the product, a Python file, an installed package or a program.

A source is plain data that can travel to a worker. Only `load` runs a user's code.
"""

import hashlib
import os
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from bots.builtin import KINDS
from potion_ai.errors import InputError, quote, unknown
from potion_ai.players import Bot

ENTRY_POINTS = "potion_ai.bots"
MAX_FILE = 8 << 20


class Loaded(NamedTuple):
    """A bot that is ready to be built, once for each game."""

    build: Callable[[int], Bot]  # from a seed
    version: str  # changes whenever the bot's code does
    files: tuple[Path, ...] = ()  # that the version covers, and that a later load reads again


class Source(Protocol):
    @property
    def settings(self) -> str:
        """All that is known of the bot without running it, however its spec was spelt."""

    def load(self) -> Loaded: ...


@dataclass(frozen=True)
class BuiltIn:
    kind: str
    options: dict[str, Any]

    @property
    def settings(self) -> str:
        """The version covers a file of weights, wherever it lies."""
        return _describe(self.kind, {k: v for k, v in self.options.items() if k != "weights"})

    def load(self) -> Loaded:
        kind = KINDS[self.kind]
        return Loaded(lambda seed: kind.build(seed, self.options), kind.version(self.options))


@dataclass(frozen=True)
class PythonFile:
    """A class in a file. The file's text is kept, so that editing it disturbs no running game."""

    path: Path
    class_name: str
    options: dict[str, Any]
    code: bytes = field(repr=False)

    @property
    def settings(self) -> str:
        return _describe(f"{self.class_name}@{digest(self.code)}", self.options)

    def load(self) -> Loaded:
        from bots.plugins.classes import load_file

        return load_file(self)


@dataclass(frozen=True)
class Installed:
    entry_point: str
    options: dict[str, Any]

    @property
    def settings(self) -> str:
        return _describe(self.entry_point, self.options)

    def load(self) -> Loaded:
        from bots.plugins.classes import load_installed

        return load_installed(self)


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    folder: Path
    settings: str

    def load(self) -> Loaded:
        from bots.plugins.program import load_program

        return load_program(self)

    @property
    def files(self) -> tuple[Path, ...]:
        """The program, if it is given by its path, and the first argument that is a file."""
        first, *arguments = self.command
        scripts = [word for word in arguments if _is_file(self.folder / word)]
        return tuple(self.folder / name for name in [first] * (os.sep in first) + scripts[:1])

    def files_digest(self) -> str:
        return digest(b"".join(map(file_digest, self.files)))


def built_in_or_installed(word: str, options: dict[str, str], beside: Path) -> Source:
    """The bot of this name, among the product's own and then among installed packages."""
    if (kind := word.lower()) in KINDS:
        lowered = {key.lower(): value for key, value in options.items()}
        if len(lowered) < len(options):
            raise InputError(f"{kind}: an option is given twice")
        return BuiltIn(kind, KINDS[kind].settle(lowered, beside))
    from importlib.metadata import entry_points

    installed = {name.lower(): name for name in sorted(entry_points(group=ENTRY_POINTS).names)}
    if kind in installed:
        return Installed(installed[kind], _typed(options))
    own = "; your own is FILE.py:ClassName or exec:COMMAND"
    raise InputError(unknown("bot", word, [*KINDS, *installed]) + own)


def python_file(name: str, class_name: str, options: dict[str, str], beside: Path) -> Source:
    path = beside / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown ~user)
    if not _is_file(path):
        raise InputError(f"{path}: no such file")
    if not class_name.isidentifier():
        raise InputError(f"name the bot's class after its file, as in {name}:MyBot")
    try:
        with path.open("rb") as file:
            code = file.read(MAX_FILE + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(code) > MAX_FILE:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE:,} bytes")
    return PythonFile(path.resolve(), class_name, _typed(options), code)


def program_in(line: str, beside: Path) -> Source:
    """A command line, split as a shell would split it. No shell runs it."""
    try:
        command = tuple(map(os.path.expanduser, shlex.split(line)))
    except ValueError as error:
        raise InputError(f"the command {quote(line)} cannot be read: {error}") from None
    if not command:
        raise InputError("exec: needs a command, as in 'exec:node my_bot.js'")
    folder, first = beside.resolve(), command[0]
    if not shutil.which(folder / first if os.sep in first else first):
        hint = f"; make it executable and write ./{Path(first).name}, or put its interpreter first"
        raise InputError(f"no such program: {quote(first, 200)}{hint * _is_file(folder / first)}")
    files = Program(command, folder, "").files_digest()
    return Program(command, folder, f"exec:{shlex.join(command)}@{files}")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def file_digest(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return b"unreadable"


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path's raises for a name that is too long)


def _describe(head: str, options: dict[str, Any]) -> str:
    listed = ",".join(f"{key}={value}" for key, value in sorted(options.items()))
    return f"{head}:{listed}" if listed else head


def _typed(options: dict[str, str]) -> dict[str, Any]:
    return {key: _value(text) for key, text in options.items()}


def _value(text: str) -> Any:
    for read in (int, float):
        try:
            return read(text)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(text.lower(), text)

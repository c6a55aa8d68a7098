"""Where a bot comes from: the product, a Python file, an installed package or a program.

A source is plain data that can travel to a worker. Making one runs none of a user's code. Its
`settings` are all that is known of the bot without running it, however its spec was spelled and
wherever its files lie. Its `named_paths` are the options or arguments that may be data files.
"""

import contextlib
import errno
import os
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bots.processes.system import native
from bots.specs.kinds import FILE_OPTIONS, KINDS
from potion_ai.errors import InputError, quote, unknown
from potion_ai.support.digests import data_stamp, digest, file_digest

if TYPE_CHECKING:
    from bots.players.compiled import CompiledBot

ENTRY_POINTS = "potion_ai.bots"
BUILT_IN_EVENT = "potion_ai.built_in"  # an audit event: this process makes a bot of that kind
MAX_FILE = 8 << 20

# A file in a command is code if it has one of these endings, or starts with #!.
_CODE_SUFFIXES = """
    .awk .bash .bat .bb .cjs .class .clj .cmd .cs .dart .dll .exe .exs .fsx .go .groovy .hs .jar
    .java .jl .js .kts .lisp .lua .m .mjs .ml .php .pl .ps1 .py .pyc .pyw .pyz .r .rb .rkt
    .scala .scm .sh .swift .tcl .ts .wasm .zsh
""".split()  # noqa: SIM905


@dataclass(frozen=True)
class BuiltIn:
    kind: str
    options: dict[str, Any]

    @property
    def settings(self) -> str:
        """Without files: the version has their digests, wherever they lie."""
        kept = {key: value for key, value in self.options.items() if key not in FILE_OPTIONS}
        return _describe(self.kind, kept)

    @property
    def version(self) -> str:
        return KINDS[self.kind].version(self.options)

    def build(self, seed: int) -> "CompiledBot":
        return KINDS[self.kind].build(seed, self.options)


@dataclass(frozen=True)
class PythonFile:
    """A class in a file. The file's text is kept, so that editing it disturbs no running game."""

    path: Path
    class_name: str
    options: dict[str, Any]
    code: bytes = field(repr=False)

    @property
    def settings(self) -> str:
        return _describe(f"{self.class_name}@{digest(self.code)}", _without_folders(self.options))

    @property
    def named_paths(self) -> dict[str, Path]:
        return _paths_in(self.options)


@dataclass(frozen=True)
class Installed:
    entry_point: str
    options: dict[str, Any]

    @property
    def settings(self) -> str:
        return _describe(self.entry_point, _without_folders(self.options))

    @property
    def named_paths(self) -> dict[str, Path]:
        return _paths_in(self.options)


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    folder: Path
    settings: str

    @property
    def runnable(self) -> list[str]:
        """The command with the program's full path. Windows would look in the parent's folder."""
        first, *arguments = self.command
        return [_find_program(first, self.folder) or first, *arguments]

    @property
    def code_files(self) -> list[str]:
        """The program, if it is given by its path, and the first argument that is a script."""
        scripts = [name for name in self._file_arguments if _is_code(self.folder / name)]
        return self._own_path + scripts[:1]

    @property
    def named_paths(self) -> dict[str, Path]:
        """The paths in its arguments, by position. `--book=FILE` names FILE. None need exist."""
        code, words = self.code_files, enumerate(self.command[1:], 1)
        names = {place: _path_part(word, self.folder) for place, word in words if word not in code}
        return {f"${place}": self.folder / name for place, name in names.items() if name}

    @property
    def code_digest(self) -> str:
        return digest(b"".join(file_digest(self.folder / name) for name in self.code_files))

    def why_not_started(self, error: OSError) -> str:
        with contextlib.suppress(OSError), Path(self.runnable[0]).open("rb") as file:
            first = file.readline(300)
            if first.startswith(b"\xef\xbb\xbf#!"):
                return "it cannot be started: save it without a byte order mark (BOM) before #!"
            if first.startswith(b"#!") and first.endswith(b"\r\n"):
                return "it cannot be started: it has Windows line ends (CRLF); save it with LF"
            if first.startswith(b"#!") and error.errno == errno.ENOENT:
                wanted = quote(first[2:].decode(errors="replace").strip())
                return f"it cannot be started: its first line names {wanted}, which is missing"
        return f"it cannot be started: {error.strerror}"

    @property
    def _own_path(self) -> list[str]:
        return [self.command[0]] if _is_path(self.command[0]) else []

    @property
    def _file_arguments(self) -> list[str]:
        return [word for word in self.command[1:] if _is_file(self.folder / word)]


ExternalSource = PythonFile | Installed | Program
Source = BuiltIn | ExternalSource


def built_in_or_installed(word: str, options: dict[str, str], beside: Path) -> Source:
    """The bot of this name, among the product's own and then among installed packages."""
    if (kind := word.lower()) in KINDS:
        lowered = {key.lower(): value for key, value in options.items()}
        if len(lowered) < len(options):
            raise InputError(f"{kind}: an option is given twice")
        return BuiltIn(kind, KINDS[kind].parse_options(lowered, beside))
    from importlib.metadata import entry_points

    installed = {name.lower(): name for name in sorted(entry_points(group=ENTRY_POINTS).names)}
    if kind in installed:
        return Installed(installed[kind], _parse_options(options))
    own = "; your own is FILE.py:ClassName or exec:COMMAND"
    raise InputError(unknown("bot", word, [*KINDS, *installed]) + own)


def python_file(name: str, class_name: str, options: dict[str, str], beside: Path) -> Source:
    path = beside / os.path.expanduser(name)  # noqa: PTH111 (Path's raises for an unknown ~user)
    if not _is_file(path):
        raise InputError(f"{path}: no such file")
    if not class_name.isidentifier():
        raise InputError(f"name the bot's class too, as in {name}:MyBot")
    try:
        with path.open("rb") as file:
            code = file.read(MAX_FILE + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(code) > MAX_FILE:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE:,} bytes")
    return PythonFile(path.resolve(), class_name, _parse_options(options), code)


def program_in(line: str, beside: Path) -> Source:
    """A command line, split as a shell would split it. No shell runs it."""
    try:
        command = tuple(map(os.path.expanduser, native.split_command(line)))
    except ValueError as error:
        raise InputError(f"the command {quote(line)} cannot be read: {error}") from None
    if not command:
        raise InputError("exec: needs a command, as in 'exec:node my_bot.js'")
    folder, first = beside.resolve(), command[0]
    if not _find_program(first, folder):
        raise InputError(_why_not_found(first, folder))
    words = [f"./{Path(first).name}" if _is_path(first) else first]
    for word in command[1:]:
        name = _path_part(word, folder)
        words.append(word.removesuffix(name) + _without_folder(name, folder))
    code = Program(command, folder, "").code_digest
    return Program(command, folder, f"exec:{shlex.join(words)}@{code}")


def _why_not_found(program: str, folder: Path) -> str:
    path = folder / program
    if not _is_file(path):
        return f"no such program: {quote(program, 200)}"
    if not os.access(path, os.X_OK):
        return (
            f"{quote(program, 200)} is not executable: "
            f"run chmod +x {shlex.quote(path.name)}, or put its interpreter first"
        )
    return f"no such program: {quote(program, 200)}; write ./{path.name}, or its interpreter first"


def _path_part(word: str, folder: Path) -> str:
    """The part of an argument that may name a file: all of it, or what follows `--key=`."""
    if word.startswith("-") or ("=" in word and not _is_file(folder / word)):
        return word.partition("=")[2]
    return word


def _paths_in(options: dict[str, Any]) -> dict[str, Path]:
    """A class runs in the current folder, so its options name files from there."""
    return {
        f"${key}": Path(os.path.abspath(os.path.expanduser(value)))  # noqa: PTH100, PTH111
        for key, value in options.items()
        if isinstance(value, str)
    }


def _without_folders(options: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _without_folder(value, Path()) if isinstance(value, str) else value
        for key, value in options.items()
    }


def _without_folder(text: str, beside: Path) -> str:
    """Only the name of a file or a folder that exists. The version covers what it holds."""
    path = beside / os.path.expanduser(text)  # noqa: PTH111
    return path.name if _is_path(text) and data_stamp(path) else text


def _find_program(word: str, folder: Path) -> str | None:
    return shutil.which(str(folder / word) if _is_path(word) else word)


def _is_path(word: str) -> bool:
    return "/" in word or os.sep in word


def _is_code(path: Path) -> bool:
    with contextlib.suppress(OSError), path.open("rb") as file:
        return path.suffix.lower() in _CODE_SUFFIXES or file.read(2) == b"#!"
    return False


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path's raises for a name that is too long)


def _describe(head: str, options: dict[str, Any]) -> str:
    listed = ",".join(f"{key}={value}" for key, value in sorted(options.items()))
    return f"{head}:{listed}" if listed else head


def _parse_options(options: dict[str, str]) -> dict[str, Any]:
    return {key: _parse_value(text) for key, text in options.items()}


def _parse_value(text: str) -> Any:
    for read in (int, float):
        try:
            return read(text)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(text.lower(), text)

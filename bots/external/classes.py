"""Bots that are Python classes, from a file or from an installed package."""

import ast
import contextlib
import linecache
import os
import sys
import types
from collections.abc import Callable, Iterator
from importlib.machinery import PathFinder
from importlib.util import decode_source, find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bots.external.faults import BotError, fault_from_exception
from bots.external.identity import Identity
from bots.specs.sources import ENTRY_POINTS, Installed, PythonFile
from potion_ai.errors import unknown
from potion_ai.support.digests import digest, digests, file_digest

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from potion_ai.game import Bot

_OWN_PACKAGES = ("potion_ai", "bots", "tournaments", "tui")


class Loaded(NamedTuple):
    build: Callable[[], "Bot"]
    identity: Identity


class _HelperImports:
    """Lets a bot's file import the modules beside it.

    A hosted bot has its process to itself. `create_bot` may load several into one, and two versions
    of a bot in two folders often have helpers of the same name.
    """

    def __init__(self) -> None:
        self._added: str | None = None
        self._names: list[str] = []

    def run(self, source: PythonFile) -> tuple[types.ModuleType, list[Path]]:
        """Run the file's code; return its module, and the files beside it that it imported."""
        folder = source.path.parent
        self._move_to(str(folder))
        module = _new_module(source)
        is_new = sys.modules.setdefault(module.__name__, module) is module
        known = set(sys.modules)
        try:
            exec(compile(source.code, source.path, "exec", dont_inherit=True), vars(module))
        finally:
            helpers = sorted(name for name in set(sys.modules) - known if _is_in(name, folder))
            self._names = [*helpers, module.__name__] if is_new else helpers
        return module, [Path(file) for name in helpers if (file := _file_of(name))]

    def _move_to(self, folder: str) -> None:
        for name in self._names:
            sys.modules.pop(name, None)
        if self._added in sys.path:
            sys.path.remove(self._added)
        self._added = None if folder in sys.path else folder
        if self._added:
            sys.path.append(folder)  # last, so that a user's bots.py or random.py hides nothing


_helper_imports = _HelperImports()


def load_class(source: PythonFile | Installed) -> Loaded:
    """Run the bot's code in this process."""
    try:
        return _load_file(source) if isinstance(source, PythonFile) else _load_installed(source)
    except (Exception, SystemExit) as error:
        raise fault_from_exception(error) from error


def _load_file(source: PythonFile) -> Loaded:
    _remember_lines(source)
    known = set(sys.modules)
    module, helpers = _helper_imports.run(source)
    deeper = {Path(file) for name in set(sys.modules) - known if (file := _file_of(name))}
    if not hasattr(module, source.class_name):
        classes = [name for name, value in vars(module).items() if hasattr(value, "choose")]
        fault = unknown("class", source.class_name, classes)
        raise BotError("exception", f"{source.path.name}: {fault}")
    folder, factory = source.path.parent, getattr(module, source.class_name)
    late = sorted(
        (_importable_files(source) | _own_files(deeper, folder)) - {*helpers, source.path}
    )
    version = _version_prefix(factory) + digest(source.code + b"".join(map(file_digest, helpers)))
    version += f"+{digest(b''.join(map(file_digest, late)))}" if late else ""
    files = digests(folder, [path.relative_to(folder).as_posix() for path in helpers + late])
    return Loaded(_builder(factory, source.options), Identity(version, folder, files))


def _load_installed(source: Installed) -> Loaded:
    point = _entry_point(source)
    factory = point.load()
    # An editable install changes without a new version number.
    file = Path(_file_of(point.module) or "")
    version = (
        f"{_version_prefix(factory)}{point.dist and point.dist.version} {digest(file_digest(file))}"
    )
    folder = own_folder(source) or file.parent
    files = digests(folder, [Path(os.path.relpath(file.resolve(), folder)).as_posix()])
    return Loaded(_builder(factory, source.options), Identity(version, folder, files))


def own_folder(source: PythonFile | Installed) -> Path | None:
    """The folder of a bot's file, or its package. A single installed module has none."""
    if isinstance(source, PythonFile):
        return source.path.parent
    package = _entry_point(source).module.partition(".")[0]
    spec = None if package in _OWN_PACKAGES else find_spec(package)
    folders = list(spec.submodule_search_locations or ()) if spec else []
    return Path(folders[0]).resolve() if folders else None


def is_library_file(file: Path, folder: Path) -> bool:
    """Whether a file below a bot's folder belongs to Python, a library or this product."""
    homes = [Path(sys.prefix), Path(sys.base_prefix)]
    homes += [Path(__file__).parents[2] / package for package in _OWN_PACKAGES]
    return bool({"site-packages", "dist-packages"} & set(file.relative_to(folder).parts)) or any(
        file.is_relative_to(home) and not folder.is_relative_to(home) for home in homes
    )


def stated_version(bot: Any) -> str:
    stated = getattr(bot, "version", None)
    return str(stated)[:80] if isinstance(stated, str | int | float) else ""


def _entry_point(source: Installed) -> "EntryPoint":
    from importlib.metadata import entry_points

    return entry_points(group=ENTRY_POINTS)[source.entry_point]


def _new_module(source: PythonFile) -> types.ModuleType:
    """Make the bot's module, named as `import` would: pickles and Numba's cache store the name."""
    name, file = source.path.stem, str(source.path)
    if name in sys.modules:
        is_free = _file_of(name) == file
    else:
        found = name.isidentifier() and name not in sys.builtin_module_names
        spec = PathFinder.find_spec(name) if found and name not in _OWN_PACKAGES else None
        is_free = spec is not None and spec.origin == file
    module = types.ModuleType(name if is_free else f"potion_bot_{digest(name.encode())}")
    module.__file__ = file
    return module


def _importable_files(source: PythonFile) -> set[Path]:
    """The files beside a bot's that its `import` statements can reach, even later in a game."""
    folder, found = source.path.parent, set[Path]()
    waiting = [(source.path, source.code)]
    while waiting:
        for parts in _imports(*waiting.pop(), folder):
            for path in (folder.joinpath(*parts, "__init__.py"), folder / f"{'/'.join(parts)}.py"):
                if path not in found and path.is_file() and _is_reachable(parts[0], folder):
                    found.add(path)
                    waiting.append((path, path.read_bytes()))
    return found


def _own_files(files: set[Path], folder: Path) -> set[Path]:
    """The files that lie below the bot's folder and do not belong to a library."""
    below = (file for file in map(Path.resolve, files) if file.is_relative_to(folder))
    return {file for file in below if not is_library_file(file, folder)}


def _imports(path: Path, code: bytes, folder: Path) -> Iterator[tuple[str, ...]]:
    """The parts of each dotted name that a file imports, and of the packages above it."""
    names: list[tuple[str, ...]] = []
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                names += [tuple(alias.name.split(".")) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                above = path.relative_to(folder).parts[: -node.level]
                home = (*above, *(node.module.split(".") if node.module else ()))
                names += [(*home, alias.name) for alias in node.names if alias.name != "*"]
                names.append(home)
    return (parts[:end] for parts in names for end in range(1, len(parts) + 1))


def _is_reachable(top: str, folder: Path) -> bool:
    """Whether `import top` would find the bot's own, and not a library of that name."""
    spec = None if top in _OWN_PACKAGES else PathFinder.find_spec(top)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return any(Path(place).parent == folder for place in places)


def _version_prefix(factory: Any) -> str:
    return f"{stated} " if (stated := stated_version(factory)) else ""


def _builder(factory: Any, options: dict[str, Any]) -> Callable[[], "Bot"]:
    def build() -> "Bot":
        try:
            bot = factory(**options)
        except (Exception, SystemExit) as error:
            raise fault_from_exception(error) from error
        if not callable(getattr(bot, "choose", None)):
            raise BotError("exception", f"{type(bot).__name__} has no method choose(position)")
        return bot  # type: ignore[no-any-return]

    return build


def _remember_lines(source: PythonFile) -> None:
    """Make tracebacks quote the code that runs, even after the file was edited."""
    try:
        lines = decode_source(source.code).splitlines(keepends=True)
    except (SyntaxError, ValueError):
        return  # compiling it gives the better message
    linecache.cache[str(source.path)] = (len(source.code), None, lines, str(source.path))


def _file_of(name: str) -> str | None:
    return getattr(sys.modules.get(name), "__file__", None)


def _is_in(name: str, folder: Path) -> bool:
    """Whether the loaded module `name` comes from a file or package directly in `folder`."""
    top = name.partition(".")[0]
    module = sys.modules.get(top)
    places = [_file_of(top) or "", *vars(module).get("__path__", ())] if module else []
    return top not in _OWN_PACKAGES and any(Path(place).parent == folder for place in places)

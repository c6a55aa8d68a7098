"""Bots that are Python classes, from a file or from an installed package."""

import linecache
import sys
import types
from importlib.metadata import entry_points
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from bots.plugins.faults import BotError, fault_of
from bots.plugins.sources import ENTRY_POINTS, Installed, Loaded, PythonFile, digest, file_digest
from potion_ai.errors import unknown
from potion_ai.players import Bot

_OWN_PACKAGES = ("potion_ai", "bots", "tournaments", "tui")


class _Neighbours:
    """Lets a bot's file import the modules beside it, and gives each bot its own.

    Two versions of a bot in two folders often have helpers of the same name.
    """

    def __init__(self) -> None:
        self._added: str | None = None
        self._names: list[str] = []

    def run(self, source: PythonFile, module: types.ModuleType) -> list[Path]:
        """Run the file's code in `module`; return the files beside it that it imported."""
        folder = source.path.parent
        self._move_to(str(folder))
        known = set(sys.modules)
        try:
            exec(compile(source.code, source.path, "exec", dont_inherit=True), vars(module))
        finally:
            self._names = sorted(name for name in set(sys.modules) - known if _is_in(name, folder))
        return [Path(file) for name in self._names if (file := _file_of(name))]

    def _move_to(self, folder: str) -> None:
        for name in self._names:
            sys.modules.pop(name, None)
        if self._added in sys.path:
            sys.path.remove(self._added)
        self._added = None if folder in sys.path else folder
        if self._added:
            sys.path.append(folder)  # last, so that a user's bots.py or random.py hides nothing


_neighbours = _Neighbours()


def load_file(source: PythonFile) -> Loaded:
    module = types.ModuleType(f"potion_bot_{digest(bytes(source.path) + source.code)}")
    module.__file__ = str(source.path)
    sys.modules[module.__name__] = module  # dataclasses and pickle look a class's module up
    try:
        _remember_lines(source)
        helpers = _neighbours.run(source, module)
    except (Exception, SystemExit) as error:
        raise fault_of(error) from error
    if not hasattr(module, source.class_name):
        classes = [name for name, value in vars(module).items() if hasattr(value, "choose")]
        fault = unknown("class", source.class_name, classes)
        raise BotError("exception", f"{source.path.name}: {fault}")
    code = digest(source.code + b"".join(map(file_digest, helpers)))
    return _loaded(getattr(module, source.class_name), source.options, code, helpers)


def load_installed(source: Installed) -> Loaded:
    try:
        point = entry_points(group=ENTRY_POINTS)[source.entry_point]
        factory = point.load()
    except (Exception, SystemExit) as error:
        raise fault_of(error) from error
    # An editable install changes without a new version number.
    file = Path(_file_of(point.module) or "")
    code = f"{point.dist and point.dist.version} {digest(file_digest(file))}"
    return _loaded(factory, source.options, code, [file])


def _loaded(factory: Any, options: dict[str, Any], code: str, files: list[Path]) -> Loaded:
    def build(seed: int) -> Bot:
        try:
            bot = factory(**options)
        except (Exception, SystemExit) as error:
            raise fault_of(error) from error
        if not callable(getattr(bot, "choose", None)):
            raise BotError("exception", f"{type(bot).__name__} has no method choose(position)")
        return bot  # type: ignore[no-any-return]

    stated = getattr(factory, "version", None)
    version = f"{str(stated)[:80]} {code}" if isinstance(stated, str | int | float) else code
    return Loaded(build, version, tuple(files))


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
    top = name.partition(".")[0]
    module = sys.modules.get(top)
    places = [_file_of(top) or "", *vars(module).get("__path__", ())] if module else []
    return top not in _OWN_PACKAGES and any(Path(place).parent == folder for place in places)

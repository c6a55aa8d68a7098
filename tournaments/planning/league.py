"""Every bot in a folder, each under its file's name."""

import ast
import re
from pathlib import Path
from typing import NamedTuple

from bots.processes.system import native
from bots.specs.parsing import MAX_NAME, BotSpec
from bots.specs.sources import MAX_FILE, program_in, python_file
from potion_ai.errors import InputError
from potion_ai.support.display_text import listed

_IS_FOLDER = "it is a folder, and only files enter"
_IS_NO_BOT = "it is neither a Python file nor a program that can be run"
STRAY_CAUSES = _IS_FOLDER, _IS_NO_BOT  # such a file may be private, and no entrant at all


class Entries(NamedTuple):
    bots: list[BotSpec]
    refused: dict[str, str]  # the cause, by name


def read_league(folder: Path) -> Entries:
    """Python files and programs enter. All else is refused, but for their helpers and data."""
    entries, trees = Entries([], {}), dict[Path, ast.Module]()
    others: list[Path] = []
    for path in sorted(folder.iterdir()):
        if path.name[0] in "._":
            continue
        try:
            if path.is_file() and path.suffix.lower() == ".py":
                trees[path] = _parsed(path)
            elif path.is_file() and _is_program(path):
                line = native.quote_argument(f"./{path.name}")
                entries.bots.append(
                    BotSpec(_name(path), f"exec:{line}", program_in(line, folder), True)
                )
            else:
                others.append(path)
        except InputError as error:
            entries.refused[path.stem] = str(error)
    imported = {name.partition(".")[0] for tree in trees.values() for name in _imports(tree)}
    mentioned = imported | {word for tree in trees.values() for word in _path_words(tree)}
    for path in (path for path in others if path.name not in mentioned):
        if path.is_dir():
            entries.refused[f"{path.name}/"] = _IS_FOLDER
        else:
            entries.refused[path.name] = _IS_NO_BOT
    for path, tree in trees.items():
        try:
            if maker := _bot_class(path, tree, is_helper=path.stem in imported):
                source = python_file(path.name, maker, {}, folder)
                entries.bots.append(BotSpec(_name(path), f"{path.name}:{maker}", source, True))
        except InputError as error:
            entries.refused[path.stem] = str(error)
    return entries


def _name(path: Path) -> str:
    """A program keeps its file's ending if a Python file has the same name."""
    is_taken = path.suffix.lower() != ".py" and path.with_suffix(".py").exists()
    return (path.name if is_taken else path.stem)[:MAX_NAME].encode(errors="replace").decode()


def _parsed(path: Path) -> ast.Module:
    try:
        with path.open("rb") as file:
            return ast.parse(file.read(MAX_FILE), path.name)
    except (OSError, SyntaxError, ValueError, RecursionError) as error:
        raise InputError(f"{type(error).__name__}: {error}") from None


def _is_program(path: Path) -> bool:
    """Judged by its first bytes, since some file systems have no executable bit."""
    try:
        with path.open("rb") as file:
            return file.read(4).startswith((b"#!", b"\x7fELF", b"MZ", b"\xcf\xfa"))
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}") from None


def _imports(tree: ast.Module) -> list[str]:
    nodes = list(ast.walk(tree))
    whole = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return whole + [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]


def _path_words(tree: ast.Module) -> list[str]:
    """The parts of its strings, among which are the names of the data files that it reads."""
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [word for text in constants if isinstance(text, str) for word in text.split("/")]


def _bot_class(path: Path, tree: ast.Module, *, is_helper: bool) -> str | None:
    """The one named after the file, else `Bot`, else the one with `choose` that none extends."""
    makers = [node for node in tree.body if isinstance(node, ast.ClassDef | ast.FunctionDef)]
    bases: dict[str, list[str]] = {}
    classes = [node for node in makers if isinstance(node, ast.ClassDef)]
    for node in classes:
        own = list(map(ast.unparse, node.bases))
        if any(getattr(part, "name", "") == "choose" for part in node.body) or bases.keys() & own:
            bases[node.name] = own
    if is_helper and not bases:
        return None
    extended = {base for own in bases.values() for base in own}
    names = [maker.name for maker in makers if maker.name[0].isupper()]
    for wanted in (re.sub(r"[\W_]", "", path.stem.lower()), "bot"):
        for name in names:
            # A starter class that the file extends is not what its author means to enter.
            if name.lower().replace("_", "") == wanted and (
                wanted != "bot" or name not in extended
            ):
                return name
    found = [name for name in bases if name not in extended]
    found = found or [node.name for node in classes if node.bases]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            f"it has the classes {listed(found)}; name the one that enters after the file"
        )
    raise InputError("it has no class with a method choose(position), and no function Bot")

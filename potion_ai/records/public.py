"""Games and players' names as they may be published: without paths, commands or bots' output.

A bot that was entered without a name is stored under its spec, which may hold paths and commands.
"""

import dataclasses
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable

from potion_ai.records.record import Forfeit, GameRecord

# In a traceback: a frame with its source lines, and then the line that names the exception.
_RAISED = re.compile(r'^  File ".*\n(?: .*\n)*(?:[\w<>]+\.)*(\w+)(?::|$)', re.MULTILINE)
_WITHOUT_FRAMES = re.compile(r"(?:\w+\.)*(\w*(?:Error|Exception|Exit))(?::|$)", re.MULTILINE)

# Suffixes that distinguish players: `#2` for a repeated spec, ` (week1)` for an older version.
_LABELS = re.compile(r"(?:#\d{1,3}| \((?![/\\~]|\w:)(?:[^()]|\([^()]*\))+\))+\Z")
_PROGRAM = re.compile(r"exec\s*:(.*)", re.IGNORECASE | re.DOTALL)
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\\ |\S)+""")
_SCRIPT = re.compile(r"[\w .-]+\.(?:py|pl|[cm]?js|ts|rb|sh|lua|php|jl|r|go|java|jar|exe|ps1)", re.I)
_OPTIONS = re.compile(r":(?=[\s,]*\w+\s*=)")
_OPTION_VALUE = re.compile(r"(?<==)[^,،]+")
_SECRET_OPTION = re.compile(r"(\w*(?:token|secret|passw|auth|key)\w*\s*=)[^,،]+", re.IGNORECASE)
_CLASS_FILE = re.compile(r"\.py\s*(?::[^/\\]*)?\Z", re.IGNORECASE)
_ROOT = re.compile(r"\s*(?:[/\\]|~[^/\\\s]*[/\\]|[a-z]:[/\\]|\w+://)", re.IGNORECASE)
_INNER_FOLDER = re.compile(r"[^/\\][/\\]+\w")  # a nickname such as \o/ has none
_FRACTION = re.compile(r"[\d\s./]+")


def public_record(record: GameRecord) -> GameRecord:
    """A copy that is safe to publish. Only an unfinished app game keeps its seed, to be resumed."""
    names = public_names(record.players)
    tags = {key: value for key, value in record.tags.items() if key != "folder"}
    if record.ending != "unfinished" or "specs" not in tags:
        tags.pop("seed", None)
    if isinstance(tags.get("specs"), list):
        tags["specs"] = [public_name(str(spec)) for spec in tags["specs"]]
    forfeit = record.forfeit and record.forfeit._replace(detail=exception_type(record.forfeit))
    players = [names[name] for name in record.players]
    return dataclasses.replace(record, players=players, tags=tags, forfeit=forfeit, said={})


def describe_forfeit(forfeit: Forfeit) -> str:
    """`timeout`, or `exception (KeyError)`."""
    return f"{forfeit.reason} ({name})" if (name := exception_type(forfeit)) else forfeit.reason


def public_cause(cause: str) -> str:
    """Why a bot cannot be loaded, without a traceback or anything that the bot said."""
    if name := exception_type(Forfeit(0, "", cause)):
        return f"loading it raised {name}"
    return re.sub(r' ".*"', ' "…"', cause.partition("\n")[0])


def exception_type(forfeit: Forfeit) -> str:
    """The class of the exception that cost a bot the game, or "" if there was none."""
    traceback = forfeit.detail.partition("\nLast output:\n")[0]
    *_, last = _WITHOUT_FRAMES.match(traceback), *_RAISED.finditer(traceback)
    return last[1] if last else ""


def public_name(name: str) -> str:
    """`/home/ann/bot.py:Bot` is `bot.py:Bot`, and `exec:perl /a/b.pl --key X` is `exec:b.pl`."""
    return _shorten(name, _file_name)


def public_names(names: Iterable[str]) -> dict[str, str]:
    """The public name of each name. Different names stay different, in whatever order they come.

    Names that would be the same keep their relative folders, or else get a number.
    """
    short = {name: public_name(name) for name in names}
    uses = Counter(short.values())
    wanted = {
        name: public if uses[public] == 1 else _shorten(name, _relative_path)
        for name, public in short.items()
    }
    reserved, given = set(wanted.values()), set[str]()
    for name in sorted(wanted, key=lambda name: (wanted[name] != name, name)):
        if wanted[name] in given:
            numbered = (f"{wanted[name]}#{number}" for number in itertools.count(2))
            wanted[name] = next(each for each in numbered if each not in reserved)
            reserved.add(wanted[name])
        given.add(wanted[name])
    return wanted


def _shorten(name: str, shorten_path: Callable[[str], str]) -> str:
    labels = found[0] if (found := _LABELS.search(name)) else ""
    spec = name.removesuffix(labels)
    if program := _PROGRAM.fullmatch(spec):
        file = shorten_path(_main_file(program[1]))
        return (f'exec:"{file}"' if " " in file else f"exec:{file}") + labels
    head, *options = _OPTIONS.split(spec, maxsplit=1)
    if _CLASS_FILE.search(head) or (_ROOT.match(head) and _INNER_FOLDER.search(head)):
        head = shorten_path(head)
    options = [_SECRET_OPTION.sub(r"\1…", text) for text in options]
    options = [_OPTION_VALUE.sub(lambda value: shorten_path(value[0]), text) for text in options]
    return ":".join([head, *options]) + labels


def _main_file(command: str) -> str:
    """The script that a command line runs, or else its program."""
    words = [re.sub("[\"']", "", word).replace("\\ ", " ") for word in _WORD.findall(command)]
    for before, word in itertools.pairwise(["", *words]):
        is_option_value = before.startswith("--") or before in ("-c", "-e")
        if not is_option_value and not word.startswith("-") and _SCRIPT.fullmatch(_file_name(word)):
            return word
    return words[0] if words else ""


def _file_name(path: str) -> str:
    return path if _FRACTION.fullmatch(path) else re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def _relative_path(path: str) -> str:
    is_private = _ROOT.match(path) or ".." in re.split(r"[/\\]", path.strip())
    return _file_name(path) if is_private else path

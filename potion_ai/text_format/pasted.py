"""Finding the games in a text that has been through email or chat, and mending their lines."""

import difflib
import re
from collections.abc import Collection, Iterator

from potion_ai.errors import NotationError
from potion_ai.support.typed_input import normalize_input

Line = tuple[int, str]  # after its number

TITLE = re.compile(r"potion\s+game,?\s+format\s+([0-9]{1,9})", re.IGNORECASE)
FACT = re.compile(r"(?!end:)([a-z]+)\s*: ?(.*)", re.IGNORECASE | re.DOTALL)

_MOVE = r"(?:[a-z][0-9]|brew|end(?![a-z]))"
_NUMBERED = re.compile(rf"[0-9]++\.\s*+{_MOVE}", re.IGNORECASE)
# Loose on purpose: a mistyped move must be refused, and not pass for prose.
_LIKE_A_MOVE = re.compile(
    rf"(?:[0-9]++\.\s*+\S++|{_MOVE}\S*+)(?:\s*+[!?]++)?(?:\s++[0-9.]++s)?", re.IGNORECASE
)
_TITLE_AFTER_WORDS = re.compile(rf"([>\s]*+).{{1,200}}?({TITLE.pattern})\s*", re.IGNORECASE)
_CLOSING = re.compile(r"--|`{3,}")  # the line before a signature, or after a block of code
_GOES_ON = "|+"  # with the line before, which was too long
_NARROWEST = 40  # columns at which a line may have been wrapped


def find_games(text: str, keys: Collection[str]) -> list[list[Line]]:
    """Each game's lines from its title on, without quoting, blank lines, remarks or wrapping."""
    games: list[list[Line]] = []
    depth, is_open, is_respaced = 0, False, False
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        title = None if is_open else _TITLE_AFTER_WORDS.fullmatch(line)
        if title and _key("".join(lines[number : number + 1]).lstrip("> ")) in keys:
            line = title[1] + title[2]
        words = line.strip("> \t\xa0\ufeff")
        marks = line[: line.find(words[:1])].count(">") if words else 0
        # Inside a game, a title with more marks before it is a comment.
        if (
            len(words) < 60
            and TITLE.fullmatch(normalize_input(words))
            and not (is_open and marks > depth)
        ):
            games.append([])
            depth, is_open, is_respaced = marks, True, "\xa0" in words
        if is_open:
            line = _unquoted(line.replace("\xa0", " ") if is_respaced else line, depth)
            is_open = not _CLOSING.fullmatch(line)
            games[-1] += [(number, line)] * is_open
    if not games:
        raise NotationError('not a game in text form, which starts "Potion game, format"')
    widths = [0, *map(len, lines)]
    return [list(_unwrapped(game, keys, widths)) for game in games]


def _unquoted(line: str, depth: int) -> str:
    for _ in range(min(depth, line.count(">"))):
        line = line.lstrip().removeprefix(">")
    return line.strip()


def _unwrapped(lines: list[Line], keys: Collection[str], widths: list[int]) -> Iterator[Line]:
    """Prose after a blank line ends the game, unless a move or a fact of it still follows."""
    last = max(
        (n for n, line in lines if _NUMBERED.match(normalize_input(line)) or _key(line) in keys),
        default=0,
    )
    number, pieces, above = lines[0][0], [normalize_input(lines[0][1])], ""
    for place, line in lines[1:]:
        if line.startswith(_GOES_ON):
            pieces.append(line.removeprefix(_GOES_ON))
        elif line and line[0] != "#":
            is_prose = not _has_a_form(line, keys)
            has_text = pieces[0][0] in ">|" or FACT.fullmatch(pieces[0])
            was_full = widths[place - 1] + 1 + len(line.split()[0]) >= _NARROWEST
            if is_prose and above and has_text and was_full:
                pieces.append(f" {line}")
            elif is_prose and not above and place > last > 0:
                break
            else:
                yield number, "".join(pieces)
                number, pieces = place, [line]
        above = "" if line.startswith("#") else line
    yield number, "".join(pieces)


def _key(line: str) -> str:
    return fact[1].lower() if (fact := FACT.match(line[:40])) else ""


def _has_a_form(line: str, keys: Collection[str]) -> bool:
    """Whether it is, or was surely meant as, a line of a game."""
    if line[0] in ">|" or line in ("(", ")") or _LIKE_A_MOVE.fullmatch(normalize_input(line)):
        return True
    key = _key(line)
    return key in keys or bool(key and difflib.get_close_matches(key, keys, cutoff=0.8))

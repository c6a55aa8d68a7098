"""Finding the games in text that was pasted from email or chat, and repairing their lines."""

import difflib
import re
from collections.abc import Collection, Iterator

from potion_ai.errors import NotationError
from potion_ai.support.typed_input import normalize_input

NumberedLine = tuple[int, str]  # a line number and the line

TITLE = re.compile(r"potion\s+game,?\s+format\s+([0-9]{1,9})", re.IGNORECASE)
FIELD = re.compile(r"(?!end:)([a-z]+)\s*: ?(.*)", re.IGNORECASE | re.DOTALL)

_MOVE = r"(?:[a-z][0-9]|brew|end(?![a-z]))"
_NUMBERED = re.compile(rf"[0-9]++\.\s*+{_MOVE}", re.IGNORECASE)
# Loose on purpose: a mistyped move must be refused, and not pass for prose.
_LIKE_A_MOVE = re.compile(
    rf"(?:[0-9]++\.\s*+\S++|{_MOVE}\S*+)(?:\s*+[!?]++)?(?:\s++[0-9.]++s)?", re.IGNORECASE
)
_TITLE_AFTER_WORDS = re.compile(rf"([>\s]*+).{{1,200}}?({TITLE.pattern})\s*", re.IGNORECASE)
_CLOSING = re.compile(r"--|`{3,}")  # the line before a signature, or after a block of code
_CONTINUATION = "|+"  # starts the rest of a line that was too long
_MIN_WRAP_WIDTH = 40  # a shorter line is not assumed to have been wrapped


def find_games(text: str, keys: Collection[str]) -> list[list[NumberedLine]]:
    """Each game's lines from its title on, without quoting, blank lines, remarks or wrapping."""
    games: list[list[NumberedLine]] = []
    depth, is_open, has_nbsp = 0, False, False
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        title = None if is_open else _TITLE_AFTER_WORDS.fullmatch(line)
        if title and _key("".join(lines[number : number + 1]).lstrip("> ")) in keys:
            line = title[1] + title[2]
        words = line.strip("> \t\xa0\ufeff")
        quote_marks = line[: line.find(words[:1])].count(">") if words else 0
        # Inside a game, a title with more ">" before it is a comment.
        if (
            len(words) < 60
            and TITLE.fullmatch(normalize_input(words))
            and not (is_open and quote_marks > depth)
        ):
            games.append([])
            depth, is_open, has_nbsp = quote_marks, True, "\xa0" in words
        if is_open:
            line = _unquoted(line.replace("\xa0", " ") if has_nbsp else line, depth)
            is_open = not _CLOSING.fullmatch(line)
            if is_open:
                games[-1].append((number, line))
    if not games:
        raise NotationError('not a game in text form, which starts "Potion game, format"')
    widths = [0, *map(len, lines)]
    return [list(_unwrapped(game, keys, widths)) for game in games]


def _unquoted(line: str, depth: int) -> str:
    for _ in range(min(depth, line.count(">"))):
        line = line.lstrip().removeprefix(">")
    return line.strip()


def _unwrapped(
    lines: list[NumberedLine], keys: Collection[str], widths: list[int]
) -> Iterator[NumberedLine]:
    """Join wrapped lines. Prose after a blank line ends the game, unless moves or fields follow."""
    last = max(
        (n for n, line in lines if _NUMBERED.match(normalize_input(line)) or _key(line) in keys),
        default=0,
    )
    number, pieces, above = lines[0][0], [normalize_input(lines[0][1])], ""
    for place, line in lines[1:]:
        if line.startswith(_CONTINUATION):
            pieces.append(line.removeprefix(_CONTINUATION))
        elif line and line[0] != "#":
            is_prose = not _is_game_line(line, keys)
            has_text = pieces[0][0] in ">|" or FIELD.fullmatch(pieces[0])
            was_full = widths[place - 1] + 1 + len(line.split()[0]) >= _MIN_WRAP_WIDTH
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
    return field[1].lower() if (field := FIELD.match(line[:40])) else ""


def _is_game_line(line: str, keys: Collection[str]) -> bool:
    """Whether a line belongs to a game, even if it is mistyped."""
    if line[0] in ">|" or line in ("(", ")") or _LIKE_A_MOVE.fullmatch(normalize_input(line)):
        return True
    key = _key(line)
    return key in keys or bool(key and difflib.get_close_matches(key, keys, cutoff=0.8))

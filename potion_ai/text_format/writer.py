"""Writing a game with all its annotations as text, and the escapes that the text form uses."""

import json
import re
from collections.abc import Iterator

from potion_ai.annotations.tree import GameTree
from potion_ai.records.record import GameRecord, Place
from potion_ai.rules.cards import needs_as_letters
from potion_ai.rules.stored_rules import format_version, rule_pairs
from potion_ai.support.display_text import printable

_MAX_INDENT = 8
_WIDTH, _START_WIDTH = 72, 80

_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_MAY_NEED_ESCAPE = re.compile(r"\\(?=u[0-9a-fA-F]{4})|\s\Z|[^ -~]")


def write_game(record: GameRecord) -> str:
    """Write a game as text. Long lines are folded for email, and continue after `|+`."""
    header = [f"{key}: {value}".rstrip(" ") for key, value in _header_fields(record)]
    # Folding needs format 2. The start line may be wider, so a usual game for two stays format 1.
    folded = [
        part
        for line in header
        for part in _folded(line, _START_WIDTH if line.startswith("start") else _WIDTH)
    ]
    moves = list(_moves(GameTree(record)))
    lines = [*folded, "", *(part for line in moves for part in _folded(line, _WIDTH))]
    version = max(format_version(record.rules), 2 if len(lines) > len(header + moves) + 1 else 1)
    return "\n".join([f"Potion game, format {version}", *lines, ""])


def _folded(line: str, limit: int) -> Iterator[str]:
    """Fold a line that is longer than `limit`, so that no piece ends in a space.

    The reader appends all that follows `|+` to the previous line, including a leading space.
    """
    if len(line) <= limit:
        yield line
        return
    indent = line[: len(line) - len(line.lstrip(" "))]
    lead, rest = indent, line[len(indent) :]
    while len(lead + rest) > _WIDTH:
        room = max(_WIDTH - len(lead), 8)
        cuts = (
            cut for cut in range(room, 2, -1) if cut < len(rest) and not rest[cut - 1].isspace()
        )
        safe = [cut for cut in cuts if rest[cut] == " " or not rest[cut].isspace()]
        if not safe:  # a very long run of spaces
            break
        cut = next((cut for cut in safe if rest[cut] == " " and cut > room // 2), safe[0])
        yield lead + rest[:cut]
        lead, rest = f"{indent}|+", rest[cut:]
    yield lead + rest


def _header_fields(record: GameRecord) -> Iterator[tuple[str, object]]:
    yield "id", record.id
    yield from (("player", escape_name(name)) for name in record.players)
    rules = record.rules.differences()
    deck = rules.pop("deck", ())
    yield from (("rule", pair) for pair in rule_pairs(rules))
    for card in deck:
        needs = needs_as_letters(card)
        yield "card", f"{needs} {card.points} {card.stars} {escape_name(card.name)}"
    yield "start", record.start
    yield "ending", record.ending
    if record.forfeit:
        yield "loser", record.forfeit.seat + 1
        yield "reason", escape_name(record.forfeit.reason)
        if record.forfeit.detail:
            yield from (("detail", escape(line)) for line in record.forfeit.detail.split("\n"))
    yield "scores", " ".join(map(str, record.scores))
    if record.tags:
        tags = json.dumps(record.tags, ensure_ascii=False)
        yield "tags", "".join(c if printable(c) == c else f"\\u{ord(c):04x}" for c in tags)


def _moves(tree: GameTree) -> Iterator[str]:
    yield from _comments(tree, Place(), "")
    depth = 0
    for step in tree.walk():
        depth += step == "("
        indent = "    " * min(depth, _MAX_INDENT)
        depth -= step == ")"
        if isinstance(step, str):
            yield indent[2:] + step
            continue
        seconds = 0 if step.line else tree.record.times[step.played - 1]
        time = f"{seconds:.6f}".rstrip("0").rstrip(".") + "s" if seconds else ""
        words = (f"{step.move}.", str(tree.move_to(step)), tree.mark(step), time)
        yield indent + " ".join(filter(None, words))
        yield from _comments(tree, step, indent + "  ")


def _comments(tree: GameTree, place: Place, indent: str) -> Iterator[str]:
    for note in tree.comments(place):
        for number, line in enumerate(note.text.split("\n")):
            yield f"{indent}{'|' if number else '>'} {escape(line)}".rstrip(" ")


def escape(text: str) -> str:
    r"""Escape as `\uXXXX` control characters, a trailing space, and a `\` before `uXXXX`."""

    def replace(found: re.Match[str]) -> str:
        char = found[0]
        is_safe = printable(char) == char and char != "\\" and not char.isspace()
        return char if is_safe else f"\\u{ord(char):04x}"

    return _MAY_NEED_ESCAPE.sub(replace, text)


def escape_name(text: str) -> str:
    """Like `escape`, but also escape a leading space, for values that readers trim."""
    return re.sub(r"\A ", r"\\u0020", escape(text))


def unescape(text: str) -> str:
    unescaped = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return unescaped.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

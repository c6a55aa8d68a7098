"""A game with all its annotations, as text that people can read and edit."""

import json
from collections.abc import Iterator

from potion_ai.annotations.escapes import escape, escape_name
from potion_ai.annotations.tree import GameTree
from potion_ai.cards import LETTERS
from potion_ai.records.record import GameRecord, Place
from potion_ai.stored_rules import format_version, rule_pairs
from potion_ai.text import printable

_MAX_INDENT = 20


def write_game(record: GameRecord) -> str:
    lines = [f"Potion game, format {format_version(record.rules)}"]
    lines += (f"{key}: {value}".rstrip(" ") for key, value in _facts(record))
    return "\n".join([*lines, "", *_moves(GameTree(record)), ""])


def _facts(record: GameRecord) -> Iterator[tuple[str, object]]:
    yield "id", record.id
    yield from (("player", escape_name(name)) for name in record.players)
    rules = record.rules.differences()
    deck = rules.pop("deck", ())
    yield from (("rule", pair) for pair in rule_pairs(rules))
    for card in deck:
        needs = "".join(letter * need for letter, need in zip(LETTERS, card.needs, strict=True))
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

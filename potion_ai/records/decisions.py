"""Files of decisions: positions with their rules and, optionally, the value of each move.

Test suites, puzzles and a person's own errors all have this form, which
docs/reference/formats.md describes.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from potion_ai.errors import InputError, errors_at
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.rules.cards import Card
from potion_ai.rules.decks import standard_deck
from potion_ai.rules.house_rules import KEYS, Rules
from potion_ai.rules.stored_rules import restored_rules, stored_cards, stored_rules
from potion_ai.support.files.outputs import Checksum, write_output
from potion_ai.support.files.replacing import replace_text
from potion_ai.support.files.user_files import read_text, validate
from potion_ai.support.progress import each_with_progress

MAX_BYTES, MAX_DECISIONS = 32 << 20, 20_000
_FORMAT, _VERSION = "potion decisions", 1
# Matches a suite that an earlier release wrote without a checksum.
_UNMARKED = re.compile(
    r'{"format":"potion decisions","version":1,"about":"The costliest errors of .*"}\n'
    r'(?:{"rules":.*\n|{"position":"[^"]*","played":"[^"]*",(?:"cause":"\w*",)?'
    r'"source":"move \d+ of game \d+"}\n)*'
)
SUITE = Checksum("suite", _UNMARKED.fullmatch)


@dataclass(frozen=True)
class Decision:
    """A position in which a move is to be chosen.

    `values` are the mover's winning chances. Of moves that reach the same position, one is listed.
    """

    position: Position
    values: Mapping[Move, float] = field(default_factory=dict)
    played: Move | None = None  # an error that was made here
    cause: str = ""  # the cause of that error
    source: str = ""  # where it comes from, in words
    rating: int | None = None  # as a puzzle

    def value_of(self, move: Move) -> float:
        if move in self.values:
            return self.values[move]
        reached = self.position.after(move) if move.spots else None
        for other, value in self.values.items():
            if other.spots and self.position.after(other) == reached:
                return value
        raise InputError(f"the position {self.position} has no value for the move {move}")

    def loss_of(self, move: Move) -> float:
        return max(self.values.values()) - self.value_of(move)


class _HeaderLine(BaseModel):
    version: int


class _Card(NamedTuple):
    needs: tuple[int, ...]
    points: int
    stars: int = 0
    name: str = ""


class _RulesLine(BaseModel):
    rules: dict[str, Any]
    cards: list[_Card] = []


class _DecisionLine(BaseModel):
    position: str
    values: dict[str, float] = {}
    played: str | None = None
    cause: str = ""
    source: str = ""
    rating: int | None = None


def write_decisions(path: Path, decisions: Iterable[Decision], about: str = "") -> None:
    """Write a file that the product keeps for itself."""
    replace_text(path, _text(decisions, about=about), sync=True)


def write_suite(path: Path, decisions: Iterable[Decision], about: str, force: bool = False) -> None:
    """Write a file that the user has named."""
    text = SUITE.fill_in(_text(decisions, generator=SUITE.blank, about=about))
    write_output(path, text, SUITE.objection, force)


def read_decisions(path: Path) -> list[Decision]:
    text = read_text(path, MAX_BYTES)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines or _FORMAT not in lines[0][1]:
        raise InputError(
            f"{path}: not a file of decisions, such as `potion profile --suite` writes"
        )
    rules, found = Rules(), list[Decision]()
    for number, line in each_with_progress("Reading the positions", lines):
        where = f"{path}, line {number}"
        entry = _parse_line(line, where)
        with errors_at(where):
            if isinstance(entry, _DecisionLine):
                found.append(_decision(entry, rules))
            elif isinstance(entry, _RulesLine):
                rules = _rules(entry)
            elif entry.version > _VERSION:
                raise InputError("written by a newer version of Potion AI: please upgrade")
            if len(found) > MAX_DECISIONS:
                raise InputError(f"a file has at most {MAX_DECISIONS:,} decisions")
    return found


def _parse_line(line: str, where: str) -> _HeaderLine | _RulesLine | _DecisionLine:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        entry = None
    if not isinstance(entry, dict):
        raise InputError(f"{where}: damaged, or not a decision")
    if "format" in entry:
        return validate(_HeaderLine, entry, where)
    if "rules" in entry:
        return validate(_RulesLine, entry, where)
    return validate(_DecisionLine, entry, where)


def _text(decisions: Iterable[Decision], **header: str) -> str:
    lines = [{"format": _FORMAT, "version": _VERSION, **header}, *_lines(decisions)]
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)


def _lines(decisions: Iterable[Decision]) -> Iterator[dict[str, Any]]:
    rules = Rules()
    for decision in decisions:
        if decision.position.rules != rules:
            rules = decision.position.rules
            cards = [] if rules.deck == standard_deck() else stored_cards(rules.deck)
            yield {"rules": stored_rules(rules), "cards": cards}
        entry = {
            "position": str(decision.position),
            "values": {str(move): round(value, 4) for move, value in decision.values.items()},
            "played": decision.played and str(decision.played),
        } | {key: getattr(decision, key) for key in ("cause", "source", "rating")}
        yield {key: value for key, value in entry.items() if value}


def _rules(entry: _RulesLine) -> Rules:
    if newer := entry.rules.keys() - KEYS:
        raise InputError(f"the house rule {min(newer)} needs a newer version of Potion AI")
    cards = [Card(*card) for card in entry.cards]
    return restored_rules(entry.rules, cards or standard_deck())


def _decision(entry: _DecisionLine, rules: Rules) -> Decision:
    position = Position.parse(entry.position, rules)
    values = {Move.parse(move): value for move, value in entry.values.items()}
    played = None if entry.played is None else Move.parse(entry.played)
    if position.is_over:
        raise InputError("the game is over in this position")
    if illegal := {*values, played} - {*position.legal_moves(), None}:
        raise InputError(f"{illegal.pop()} is not a legal move there")
    if not all(0 <= value <= 1 for value in values.values()):
        raise InputError("a value is a winning chance, from 0 to 1")
    return Decision(position, values, played, entry.cause, entry.source, entry.rating)

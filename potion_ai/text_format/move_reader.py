"""The moves, comments and variations of a game's text form, read line by line."""

import dataclasses
import re

from potion_ai.annotations.notebook import MAX_COMMENT
from potion_ai.annotations.tree import MAX_LINE, variation_ends
from potion_ai.errors import NotationError, quote
from potion_ai.moves import Move
from potion_ai.position import Position
from potion_ai.records.record import MARKS, Annotation, Place, in_order
from potion_ai.support.typed_input import normalize_input
from potion_ai.text_format.writer import unescape

MAX_VARIATION_MOVES = 5000  # in all of a game's variations
MAX_NOTES = 10_000  # comments and marks

_MOVE = re.compile(
    r"(?:([0-9]{1,9})\.\s*+)?([^\s!?]++)\s*+([!?]++)?\s*+(?:([0-9]{1,9}(?:\.[0-9]{1,9})?)[sS])?"
)


class MoveReader:
    """Reads the lines after a game's header. `moves` and `times` collect the main line."""

    def __init__(self, start: Position) -> None:
        self.start = start
        self.moves: list[Move] = []
        self.times: list[float] = []
        self._place = Place()
        self._positions = {self._place: start}
        self._branches: dict[Place, list[Place]] = {}
        self._notes: list[Annotation] = []
        self._open_variations: list[Place] = []  # the place to return to from each
        self._has_just_opened = False
        self._is_in_comment = False  # whether the previous line was part of a comment
        self._variation_moves = 0

    def read(self, line: str) -> None:
        """Read one line, which must be stripped and not blank."""
        if self._has_just_opened and line[0] in ">|()":
            raise NotationError("a variation starts with a move")
        if line[0] in ">|":
            self._read_comment(line[0], unescape(line[1:].removeprefix(" ")))
        elif line == "(":
            self._open_variations.append(self._place)
            self._has_just_opened = True
        elif line == ")":
            if not self._open_variations:
                raise NotationError('this ")" closes no variation')
            self._place = self._open_variations.pop()
        else:
            self._read_move(normalize_input(line))
        self._is_in_comment = line[0] in ">|"
        if len(self._notes) > MAX_NOTES:
            raise NotationError(f"a game has at most {MAX_NOTES:,} comments and marks")

    def finish(self) -> tuple[tuple[Annotation, ...], Position]:
        """The annotations, and the position where the game stops."""
        if self._open_variations:
            raise NotationError('the text ends inside a variation: a ")" is missing')
        items = list(self._notes)
        for played in range(len(self.moves) + 1):
            for place in variation_ends(played, lambda at: self._branches.get(at, [])):
                items.append(Annotation("variation", place, rank=len(items)))
        return in_order(items), self._positions[self._place]

    def _read_comment(self, prefix: str, text: str) -> None:
        if prefix == ">":
            self._notes.append(Annotation("comment", self._place, text, len(self._notes)))
        elif self._is_in_comment:
            last = self._notes[-1]
            self._notes[-1] = dataclasses.replace(last, text=f"{last.text}\n{text}")
        else:
            raise NotationError('"|" continues a comment, but no comment was started with ">"')
        if len(self._notes[-1].text) > MAX_COMMENT:
            raise NotationError(f"a comment has at most {MAX_COMMENT:,} characters")

    def _read_move(self, line: str) -> None:
        if not (parts := _MOVE.fullmatch(line)):
            raise NotationError(
                f'{quote(line)} should read like "12. a1c3 !? 0.5s", one move per line'
            )
        number, move, mark = int(parts[1] or 0), Move.parse(parts[2]), parts[3]
        if mark and mark not in MARKS:
            raise NotationError(f"a mark is one of {' '.join(MARKS)}, not {quote(mark)}")
        before = self._place
        # A variation replaces the move before it, unless its number says that it follows that move.
        if self._has_just_opened and number != before.move + 1:
            before = before.parent
        if parts[1] and number != before.move + 1:
            raise NotationError(f"this is move {before.move + 1}, not move {number}")
        position = self._positions[before].after(move)
        if self._open_variations:
            self._place = self._branch(before, move)
        else:
            self._place = Place(before.played + 1)
            self.moves.append(move)
            self.times.append(round(float(parts[4] or 0), 6))
        self._positions[self._place] = position
        self._has_just_opened = False
        if mark:
            self._notes.append(Annotation("mark", self._place, mark, len(self._notes)))

    def _branch(self, before: Place, move: Move) -> Place:
        place = Place(before.played, (*before.line, move))
        if len(place.line) > MAX_LINE:
            raise NotationError(f"a variation has at most {MAX_LINE} moves")
        self._variation_moves += 1
        if self._variation_moves > MAX_VARIATION_MOVES:
            raise NotationError(f"a game's variations have at most {MAX_VARIATION_MOVES:,} moves")
        if place not in self._positions:
            self._branches.setdefault(before, []).append(place)
        return place

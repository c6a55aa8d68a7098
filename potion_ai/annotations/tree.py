"""A game and its variations as one tree of places."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from potion_ai.errors import IllegalMoveError
from potion_ai.moves import Move
from potion_ai.records.record import Annotation, GameRecord, Place
from potion_ai.support.seeds import derive_seed

if TYPE_CHECKING:
    from potion_ai.position import Position

MAX_LINE = 300  # moves in a variation, with those that it is nested in

Bracket = Literal["(", ")"]


class GameTree:
    """The game as it was played is the main line. `extra` is shown like the record's own.

    A comment whose moves cannot be played, because the game has been taken back since, stands at
    the last place on its way that still exists.
    """

    def __init__(self, record: GameRecord, extra: Iterable[Annotation] = ()) -> None:
        self.record = record
        self.end = Place(len(record.moves))
        self._positions = {Place(n): position for n, position in enumerate(record.positions())}
        self._branches: dict[Place, list[Place]] = defaultdict(list)
        self._comments: dict[Place, list[Annotation]] = defaultdict(list)
        self._marks: dict[Place, str] = {}
        lines = sorted(
            record.annotations, key=lambda item: item.rank if item.kind == "variation" else math.inf
        )
        extra = list(extra)
        for item in (*lines, *extra):
            self._grow(item.place)
        for item in (*extra, *record.annotations):
            if item.kind == "comment":
                self._comments[self.nearest(item.place)].append(item)
            elif item.kind == "mark":
                self._marks[item.place] = item.text

    def __contains__(self, place: Place) -> bool:
        return place in self._positions

    def position(self, place: Place) -> "Position":
        return self._positions[place]

    def move_to(self, place: Place) -> Move | None:
        """The move that leads to a place; none leads to the start."""
        if place.line:
            return place.line[-1]
        return self.record.moves[place.played - 1] if place.played else None

    def comments(self, place: Place) -> list[Annotation]:
        return self._comments.get(place, [])

    def mark(self, place: Place) -> str:
        return self._marks.get(place, "")

    def branches(self, place: Place) -> list[Place]:
        """The places one move on that are not in the main line, first choice first."""
        return self._branches.get(place, [])

    def children(self, place: Place) -> list[Place]:
        """All the places one move on. The first goes on with this line."""
        main = [] if place.line or place == self.end else [Place(place.played + 1)]
        return main + self.branches(place)

    def following(self, place: Place) -> Place | None:
        """The next place in this line. A variation after the game's last move is not that."""
        return None if place == self.end else next(iter(self.children(place)), None)

    def turn_from(self, place: Place, *, forward: bool) -> Place:
        """Where the next turn starts, or going back, this or the last one."""
        while True:
            step = self.following(place) if forward else place.parent
            if step is None or step == place:
                return place
            place, move = step, self.move_to(step)
            if move and move.kind == "end":
                return place

    def line_end(self, place: Place) -> Place:
        while following := self.following(place):
            place = following
        return place

    def alternative(self, place: Place, step: int) -> Place:
        """Another move in place of this one, or if there is none, a variation that starts here."""
        others = self.children(place.parent)
        if place in others and len(others) > 1:
            return others[(others.index(place) + step) % len(others)]
        return next((b for b in self.branches(place) if b != self.following(place)), place)

    def nearest(self, place: Place) -> Place:
        """The last place on the way to `place` that exists."""
        if place.played > self.end.played:
            return self.end
        if place in self:
            return place
        reached = Place(place.played)
        while (step := Place(place.played, place.line[: len(reached.line) + 1])) in self:
            reached = step
        return reached

    def after(self, place: Place, move: Move | str) -> Place:
        """Where a move leads, in the tree already or not.

        A bare `end` follows a line that has one. Otherwise it draws at random, but alike each time.
        """
        move, position = Move.parse(move), self.position(place)
        for child in self.children(place):
            if (known := self.move_to(child)) and move in (known, known.bare):
                return child
        luck = random.Random(derive_seed(self.record.id, str(position)))
        return Place(place.played, (*place.line, position.with_draw(move, luck)))

    def walk(self) -> Iterator[Place | Bracket]:
        """Every move in reading order: each is followed by its alternatives, in brackets."""
        # A place comes with whether its alternatives are still to be told.
        waiting: list[tuple[Place, bool] | Bracket] = []
        for last in reversed(self.branches(self.end)):
            waiting += [")", (last, False), "("]
        if self.record.moves:
            waiting.append((Place(1), True))
        while waiting:
            step = waiting.pop()
            if isinstance(step, str):
                yield step
                continue
            place, leads = step
            yield place
            if following := self.following(place):
                waiting.append((following, True))
            for other in reversed(self.children(place.parent)[1:] if leads else []):
                waiting += [")", (other, False), "("]

    def _grow(self, place: Place) -> None:
        reached = self.nearest(place)
        if reached.played != place.played:
            return
        for move in place.line[len(reached.line) : MAX_LINE]:
            try:
                position = self._positions[reached].after(move)
            except IllegalMoveError:
                return
            parent, reached = reached, Place(reached.played, (*reached.line, move))
            self._branches[parent].append(reached)
            self._positions[reached] = position

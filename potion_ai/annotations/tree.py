"""A game and its variations as one tree of places."""

import dataclasses
import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from potion_ai.errors import IllegalMoveError
from potion_ai.moves import Move
from potion_ai.records.record import Annotation, GameRecord, Place
from potion_ai.support.seeds import derive_seed

if TYPE_CHECKING:
    from potion_ai.position import Position

MAX_LINE = 300  # moves in a variation, including the variations around it

Bracket = Literal["(", ")"]


def variation_ends(played: int, branches: Callable[[Place], list[Place]]) -> Iterator[Place]:
    """The last place of each variation that starts after `played` moves, in reading order."""
    waiting = [Place(played)]
    while waiting:
        place = waiting.pop()
        waiting += reversed(further := branches(place))
        if place.line and not further:
            yield place


class GameTree:
    """A tree whose main line is the game as it was played. `extra` adds unsaved annotations.

    If a comment's moves were taken back later, the comment is shown at the last place on the way to
    it that still exists.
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
            self.add_line(item.place)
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
        """The variations that continue from a place by one move, in their ranked order."""
        return self._branches.get(place, [])

    def children(self, place: Place) -> list[Place]:
        """All the places one move later. The first one continues the current line."""
        main = [] if place.line or place == self.end else [Place(place.played + 1)]
        return main + self.branches(place)

    def following(self, place: Place) -> Place | None:
        """The next place in this line. The main line ends at the game's last move."""
        return None if place == self.end else next(iter(self.children(place)), None)

    def turn_from(self, place: Place, *, forward: bool) -> Place:
        """The start of the next turn or, going backward, the nearest earlier start of a turn."""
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
        """The alternative `step` away from this move, or else a variation that starts here."""
        others = self.children(place.parent)
        if place in others and len(others) > 1:
            return others[(others.index(place) + step) % len(others)]
        return next((b for b in self.branches(place) if b != self.following(place)), place)

    def nearest(self, place: Place) -> Place:
        """The last place on the way to `place` that exists."""
        if place.played > self.end.played:
            return self.end
        place = Place(place.played, place.line[:MAX_LINE])
        while place not in self:
            place = place.parent
        return place

    def after(self, place: Place, move: Move | str) -> Place:
        """The place that a move leads to, whether or not it is in the tree.

        A bare `end` follows an existing `end` if there is one. Otherwise its draw is random, but
        always the same for this game and position.
        """
        move, position = Move.parse(move), self.position(place)
        for child in self.children(place):
            if (known := self.move_to(child)) and move in (known, known.bare):
                return child
        rng = random.Random(derive_seed(self.record.id, str(position)))
        return Place(place.played, (*place.line, position.with_draw(move, rng)))

    def walk(self) -> Iterator[Place | Bracket]:
        """Every move in reading order: each is followed by its alternatives, in brackets."""
        # Each place is paired with whether it is the first child, which lists its alternatives.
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
            place, is_first = step
            yield place
            if following := self.following(place):
                waiting.append((following, True))
            for other in reversed(self.children(place.parent)[1:] if is_first else []):
                waiting += [")", (other, False), "("]

    def lacking(self, annotations: Iterable[Annotation]) -> list[Annotation]:
        """Those of `annotations` that the game lacks, ranked after its own."""
        present = set(self.record.annotations)
        rank = max((item.rank + 1 for item in present), default=0)
        return [
            dataclasses.replace(item, rank=rank + item.rank)
            for item in annotations
            if item not in present
            and not (item.kind == "variation" and item.place in self)
            and not (item.kind == "mark" and self.mark(item.place))
        ]

    def add_line(self, place: Place) -> None:
        """Add the way to a place, as far as its moves are legal. This saves nothing."""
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
